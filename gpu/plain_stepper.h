#pragma once

#include "gpu/assembly.h"
#include "gpu/plain_cell.h"

namespace jiban::gpu {

/// The equations of device::Stepper for a small model on a single rank, by other means: all in double
/// precision, with the true stresses at the Gauss points and an assembled, factorised matrix.
class PlainStepper {
public:
  /// The model must outlive it.
  explicit PlainStepper(const device::Model &model);

  /// Only for a new stepper.
  void start(const FrameMotion &frame);

  /// A response must be that of a tangent.
  void attach(const std::vector<device::Attachment> &all) { attachments = all; }
  void prepare(const Scheme &new_scheme, const std::vector<device::Tangent> &tangents);
  bool try_step(const Step &step);
  void commit();
  void download(double *displacement, double *velocity, double *acceleration, double *lagged) const;
  Values peak_strains() const { return peaks; }

private:
  struct GaussPoint {
    Tensor deviator{}, stress{}, relaxed{}; ///< The first of the strain; the second before relaxation.
    std::vector<Tensor> stretch;            ///< By Iwan element, the elastic part of the deviator.
    std::vector<Tensor> memories;           ///< By mechanism.
  };

  void move_points(const Values &displacement);
  void relax(const Relaxation &relaxation, const GaussPoint &before, GaussPoint &point) const;
  Values forces() const;
  Values solve(Values b) const;

  const device::Model &model;
  std::size_t n;
  std::vector<PlainCell> cells;
  SparseRows mass, damping;
  Scheme scheme;
  std::vector<Values> factor; ///< Cholesky's, by rows.

  std::array<Values, 4> state, trial;
  std::vector<GaussPoint> points, trial_points;
  std::vector<device::Attachment> attachments;
  Values peaks;
};

} // namespace jiban::gpu
