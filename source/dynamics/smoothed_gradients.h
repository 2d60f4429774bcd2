#pragma once

#include <jiban/operators/probes.h>

namespace jiban {

/// The radius of the ball, in distances between nodes. High degrees have fewer nodes in a wavelength.
constexpr double smoothing_reach(const unsigned int degree) {
  return degree < 4 ? 2.6 : 1.7;
}

/// By local node.
using NodeGradients = std::map<unsigned int, dealii::Tensor<1, 3>>;

/// The gradients of the shape functions at points, as weighted means over a ball a few nodes wide.
///
/// An element's strain is an order less accurate than its motion, by 10 % at ten nodes per wavelength, and by
/// reciprocity so is all that a moment tensor in it radiates. That error has no mean. The weights cover only
/// the material that `probes` found at the point, and give any quadratic function its value there.
/// All ranks give all points.
std::vector<NodeGradients> smooth_gradients(const Space &space, const std::vector<dealii::Point<3>> &points,
                                            const Probes &probes);

} // namespace jiban
