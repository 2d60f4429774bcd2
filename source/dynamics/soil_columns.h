#pragma once

#include "dynamics/columns.h"
#include "solvers/banded_solver.h"

#include <jiban/dynamics/archive.h>
#include <jiban/dynamics/ground.h>

namespace jiban {

/// The columns of ground under some places. Places whose layers agree to a tenth of a millimetre share one.
class ColumnChoice {
public:
  explicit ColumnChoice(const MeshPlan &plan) : plan(plan) {}

  /// The index of the column under a place, unless the ground has none there.
  std::optional<unsigned int> at(double x, double y);

  const std::vector<Columns::Rows> &rows() const { return list; }

private:
  const MeshPlan &plan;
  std::map<std::array<double, 2>, std::optional<unsigned int>> by_place;
  std::map<std::vector<long long>, unsigned int> by_layers;
  std::vector<Columns::Rows> list;
};

/// The 1D responses of some columns, with the soil, the damping and the time loop of the 3D model.
class SoilColumns {
public:
  /// There must be at least one.
  SoilColumns(const Ground &ground, const std::vector<Columns::Rows> &rows, const SoilLaws &laws,
              const SteppingSettings &settings);

  const Columns &geometry() const { return columns; }

  /// At each Gauss point, at the end of the step that was tried.
  std::vector<dealii::Tensor<2, 3>> trial_stresses() const;

  /// Each column needs at least one entry, in their order.
  void serialize(Archive &archive, const std::vector<Archive::Entry> &entries);

  /// It may follow the steps of a 3D model, or take its own.
  TimeStepper &time_loop() { return stepper; }

private:
  Columns columns;
  BandedSolver solver;

  std::shared_ptr<ColumnPoints> points;
  std::unique_ptr<InelasticSoil> soil;
  TimeStepper stepper;
};

/// The free field of a 3D model: columns that follow its steps. Each rank runs those that it has chosen.
class FreeField {
public:
  explicit FreeField(const Ground &ground) : choice(*ground.plan) {}

  /// The column under a place, unless the ground has none there. A checkpoint knows it by its users.
  std::optional<unsigned int> choose(double x, double y, const Archive::Key &user);

  /// Comes after all choices.
  void set_up(const Ground &ground, const SoilLaws &laws, const SteppingSettings &settings);

  void start(const State &state);

  /// Tells whether the columns of all ranks found their equilibrium.
  bool try_step(const Step &step, MPI_Comm communicator);

  void commit();
  void serialize(Archive &archive);

  std::unique_ptr<SoilColumns> columns; ///< Null on a rank that chose none.

private:
  ColumnChoice choice;
  std::set<std::pair<unsigned int, Archive::Key>> users;
};

} // namespace jiban
