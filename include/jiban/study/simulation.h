#pragma once

#include <jiban/study/run.h>

namespace jiban {

class StaticStage;

/// The ground of a site on its mesh, with its solver, its time loop and all parts of that. It is set up once,
/// and serves any number of runs, each under the excitation that the site has then. All ranks make all calls.
class Simulation {
public:
  /// Makes the mesh and the operator. The settings and the site must outlive it. Its runs must have the same
  /// communicator.
  Simulation(const SiteSettings &settings, const Site &site, MPI_Comm communicator);

  /// For soil laws of a program's own, one for each layer.
  Simulation(const SiteSettings &settings, const Site &site, MPI_Comm communicator, SoilLaws laws);

  ~Simulation();

  const Body &body() const { return ground_body; }
  const Space &space() const { return ground_body.space(); }

  /// Adds a part beside the soil, the sides and the sources, before the first run. Checkpoints know it by its
  /// name, and the solver gets its tangent.
  template <typename SomePart>
  SomePart &add(const std::string &name, std::unique_ptr<SomePart> part) {
    SomePart &added = *part;
    adopt(name, std::move(part));
    return added;
  }

  /// Shakes the ground from rest, or from the run's checkpoint, and writes the results of the ground, those
  /// of the further observers, the summary and the report. No earlier result is touched before a trial step
  /// has succeeded. After a failure or a signal it throws RunError, and can start another run.
  void run(Run &run, const std::vector<Observer *> &further = {});

private:
  void adopt(const std::string &name, std::unique_ptr<Part> part);
  void make_time_loop();
  void settle_under_gravity(const Run &run);

  const SiteSettings &settings;
  const Site &site;
  SoilLaws laws;

  // Each of these refers to earlier ones, and is destroyed before them.
  std::unique_ptr<dealii::Triangulation<3>> mesh, background;
  Body ground_body;
  std::vector<std::pair<std::string, std::unique_ptr<Part>>> parts;
  std::unique_ptr<Solver<double>> solver;
  std::unique_ptr<GroundParts> ground;
  std::unique_ptr<DeviceGround> device; ///< Instead of the last two.
  std::unique_ptr<PointSources> sources;
  std::unique_ptr<TimeStepper> stepper;
  std::unique_ptr<StaticStage> stage; ///< Null unless gravity needs one.
  bool is_settled = false;
};

} // namespace jiban
