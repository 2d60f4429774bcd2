#pragma once

#include "device/cell_products.h"
#include "device/restriction.h"

namespace jiban::device::JIBAN_BACK_END {

/// The matrices m M + c C + k K of a level, with its dashpots.
class ElasticOperator : public CellLoop {
public:
  ElasticOperator(Device &device, const Cells &cells, const CellPlan &plan, const Level &level,
                  const std::vector<Soil> &soils)
      : CellLoop(device, cells, level, NodePlan(plan, level)), double_moduli(upload_moduli<double>(soils)),
        float_moduli(upload_moduli<float>(soils)), dashpots(device, level.dashpots) {
    for (const Soil &soil : soils)
      has_rayleigh = has_rayleigh || soil.solid.alpha != 0 || soil.solid.beta != 0;
  }

  /// Adds the product to dst. The ghosts of both vectors are overwritten.
  void add_product(const Weights &weights, double *dst, double *src) {
    if (weights.mass != 0 || weights.stiffness != 0 || has_rayleigh)
      run(dst, Nodes<double>{src},
          Product<double>{{double_moduli.data(), kernels::rounded_weights<double>(weights)}});
    add_blocks(dashpots, weights.damping, Nodes<double>{dst}, Nodes<double>{src});
  }

  void add_product(const Weights &weights, float *dst, const ShortNodes &src, const bool fp16) {
    fp16 ? run(dst, src, HalfProduct{in_float(weights)}) : run(dst, src, Product<float>{in_float(weights)});
    add_blocks(dashpots, weights.damping, Nodes<float>{dst}, src);
  }

  /// One column of the nodes' blocks on the diagonal.
  Field<float> diagonal_column(const Weights &weights, const std::vector<ResidentTangent> &tangents,
                               const unsigned int column) {
    Field<float> result = make_vector<float>();
    const ShortVector unit(device, n_nodes, false);
    const ShortNodes src = unit.view();
    device.for_each(n_owned_nodes,
                    [=] JIBAN_KERNEL(const std::size_t n) { src.plain.data[3 * n + column] = 1; });
    run(result.data(), src, DiagonalColumn{in_float(weights), column});
    add_blocks(dashpots, weights.damping, Nodes<float>{result.data()}, src);
    for (const ResidentTangent &tangent : tangents)
      add_blocks(tangent.diagonal, 1, Nodes<float>{result.data()}, src);
    device.finish();
    return result;
  }

  template <typename Number, typename Source>
  void add_blocks(const Buffer<NodeBlock> &blocks, const double weight, const Nodes<Number> dst,
                  const Source src) {
    const NodeBlock *const list = blocks.data();
    device.for_each(weight == 0 ? 0 : blocks.size(), [=] JIBAN_KERNEL(const std::size_t k) {
      const std::array<double, 9> &z = list[k].matrix;
      const Vector3<Number> v = src.get(list[k].node);
      Vector3<Number> force;
      JIBAN_UNROLL
      for (unsigned int i = 0; i < 3; ++i)
        force[i] = Number(weight * (z[3 * i] * v[0] + z[3 * i + 1] * v[1] + z[3 * i + 2] * v[2]));
      dst.add_atomically(list[k].node, force);
    });
  }

private:
  template <typename Number>
  Buffer<CellModuli<Number>> upload_moduli(const std::vector<Soil> &soils) const {
    std::vector<CellModuli<Number>> moduli;
    moduli.reserve(soils.size());
    for (const Soil &soil : soils)
      moduli.push_back(kernels::cell_moduli<Number>(soil.solid, quadratic, 1));
    return {device, moduli};
  }

  ElasticWork<float> in_float(const Weights &weights) const {
    return {float_moduli.data(), kernels::rounded_weights<float>(weights)};
  }

  Buffer<CellModuli<double>> double_moduli;
  Buffer<CellModuli<float>> float_moduli;
  Buffer<NodeBlock> dashpots;
  bool has_rayleigh = false;
};

} // namespace jiban::device::JIBAN_BACK_END
