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
  void start(const Point &frame_acceleration);
  void prepare(const Scheme &new_scheme);
  bool try_step(const Point &frame_acceleration, double memory_share, const std::vector<device::Load> &loads);
  void commit(bool renew_memories);
  void download(double *displacement, double *velocity, double *acceleration, double *lagged) const;
  Values peak_strains() const { return peaks; }

private:
  struct GaussPoint {
    Tensor deviator{}, stress{};  ///< The first of the strain; the second before relaxation.
    std::vector<Tensor> stretch;  ///< By Iwan element, the elastic part of the deviator.
    std::vector<Tensor> memories; ///< By mechanism.
  };

  void move_points(const Values &displacement);
  Values forces(const std::function<Tensor(const GaussPoint &)> &stress) const;
  Values solve(Values b) const;

  const device::Model &model;
  std::size_t n;
  std::vector<PlainCell> cells;
  SparseRows mass, damping;
  Scheme scheme;
  std::vector<Values> factor; ///< Cholesky's, by rows.

  std::array<Values, 4> state, trial;
  std::vector<GaussPoint> points, trial_points;
  Values next_memory, previous_memory, peaks;
};

} // namespace jiban::gpu
