#pragma once

#include <jiban/base/stopwatch.h>
#include <jiban/dynamics/device_ground.h>
#include <jiban/dynamics/point_sources.h>
#include <jiban/geo/projection.h>
#include <jiban/output/receiver_output.h>
#include <jiban/signal/input_motion.h>
#include <jiban/study/program.h>

namespace jiban {

enum class Integrator { implicit_steps, explicit_steps };

/// Where the model has absorbing layers: nowhere, under an absorbing base, or outside all absorbing faces.
enum class Absorbing { none, base, all };

enum class SoilMethod { nonlinear, equivalent_linear, linear };

/// Random realisations of a column.
struct Variation {
  unsigned int profiles = 0, seed = 0;
  double vs_sigma = 0.15;
};

class TargetSpectrum;

/// The parameters that all earthquake programs share, as the user gave them.
struct SiteSettings {
  /// Declares them all. This object must then stay where it is.
  explicit SiteSettings(Parameters &parameters);

  /// The projection of the input files that state none.
  const Projection &assumed_projection() const {
    return input_projection.empty() ? projection : input_projection;
  }

  /// Whether anything is given that only implicit steps use.
  bool chooses_a_solver() const;

  /// Whether the model is a column for which nothing asks for finite elements.
  bool takes_column_solver() const;

  /// A program that calls shake_column() where Site::has_column_solver says so sets this.
  bool offers_column_solver = false;

  using Pair = std::optional<std::array<double, 2>>;

  std::filesystem::path profile, terrain, mesh_file, water_raster;
  std::optional<double> water_table;
  std::vector<std::string> profile_headings;
  Pair size, origin;
  Projection projection, input_projection;
  bool grid_north = false;
  Sides sides = Sides::free_field;
  std::optional<double> base_margin;
  std::optional<Absorbing> absorbing_layers;
  Switch gravity;
  Pair tilt = std::array<double, 2>{};

  std::optional<Element> element;
  std::optional<unsigned int> degree;
  std::optional<Integrator> integrator;
  VolumetricStrain volumetric_strain = VolumetricStrain::automatic;
  double highest_frequency = 10;
  std::optional<double> cell_size, time_step, end_time, run_out_time, spectral_radius;
  bool allows_for_softening = true;

  SoilMethod soil_method = SoilMethod::nonlinear;
  double strain_ratio = 0.65;
  Variation variation;
  Loops loops = Loops::automatic;
  IwanResolution iwan;

  MotionSettings motion;
  std::filesystem::path suite, target_spectrum, sources;
  Pair target_periods, station;
  TimeFunction time_function{""};
  Damping damping; ///< Without the band and the time step.
  Pair damping_band;

  SolverSettings solver;
  DeviceSettings device;
  bool hexahedral_coarse_levels = false; ///< Whether tetrahedra get the mixed hierarchy.
  SteppingSettings stepping;             ///< Without the tolerance and the spectral radius.
  std::optional<double> tolerance;

  std::filesystem::path directory;
  std::string receivers, stress_layers;
  std::vector<double> periods, map_periods = {0.3, 1};
  std::optional<double> snapshot_every;
  double checkpoint_every = 600;
  bool report = true, finds_safety = false;
};

/// Map data that the ground must cover, such as a district. It sets the projection and the extent that the
/// settings leave open, in the terrain's stead.
struct AreaOfInterest {
  Projection projection;
  MapPoint centre; ///< In that projection.
  std::function<MapFrame(const Projection &model)> extent;
};

/// Each file with the parameter that names it, or that names the table that does.
using InputFiles = std::vector<std::pair<std::string, std::filesystem::path>>;

/// What shakes a site in one run, and for how many steps.
struct Excitation {
  std::optional<MotionKind> motion_kind;         ///< Nothing without a record.
  std::vector<TimeStepper::Acceleration> record; ///< At time zero, and at the end of each step.
  std::vector<PointSource> sources;
  double scale = 1; ///< The factor on the record's files, with that which fits the target spectrum.
  std::optional<std::array<double, 2>>
      direction; ///< That of a record which keeps to one horizontal line, if it acts alone.

  /// The frame's acceleration at the start, and at the end of each step. The record has to enter a base
  /// margin early, so the time loop then starts `lead_steps` before time zero.
  std::vector<TimeStepper::Acceleration> motion;
  std::size_t lead_steps = 0;

  /// After this many steps the run ends as soon as the motion has died away, and after n_steps() in any case.
  std::size_t least_steps = 0;
  std::size_t source_steps = 0; ///< Those until the last source has ended.
  bool end_cuts_input = false;  ///< Whether the given end comes before that of the record or the sources.

  std::size_t steps_per_snapshot = 0; ///< Zero for no snapshots.
  static constexpr std::size_t most_snapshots = 10'000;

  InputFiles input_files;
  Warnings warnings;
  Stopwatch since_reading;

  std::size_t n_steps() const { return record.size() - 1; }
  bool has_snapshot_at(const std::size_t step) const {
    return steps_per_snapshot > 0 && step % steps_per_snapshot == 0 &&
           step / steps_per_snapshot <= most_snapshots;
  }
};

/// How the weight of the ground acts.
enum class Gravity {
  none,
  analytic, ///< In a column or an infinite slope, whose stresses are known.
  solved    ///< Through a static stage.
};

/// A site study's input, read and checked, with all that the settings left open decided.
struct Site {
  Ground ground;
  MapFrame frame;   ///< The mesh's x and y count from its origin.
  double north = 0; ///< From which azimuths and strikes count, in degrees clockwise from the y axis.
  double highest_frequency = 0, time_step = 0;
  double lowest_frequency = 0; ///< The first mode of the slowest column of ground, on a rigid base.
  double response_delay = 0;   ///< How long after the input what stands on the ground may reach its peak.
  Integrator integrator = Integrator::implicit_steps;
  std::string scheme_reason = {}; ///< For the integrator and the element. It may be empty.
  SteppingSettings stepping = {};
  Gravity gravity = Gravity::none;
  bool has_slope = false;
  std::optional<double> safety_of_tilt = {}; ///< The factor of safety of an infinite slope.
  bool has_column_solver = false;            ///< Whether the plan's rows are the cells of the 1D solver.

  std::vector<SuiteRecord> suite = {}; ///< If there is one, the excitation is that of its first record.
  std::shared_ptr<const TargetSpectrum> target = {};

  std::vector<Receiver> receivers = {}; ///< In the model's projection.
  std::vector<unsigned int> stress_layers = {};

  /// These two are without the excitation's.
  InputFiles input_files = {};
  Warnings warnings = {};

  double memory_estimate = 0; ///< In bytes, over all ranks.
  double time_estimate = 0;   ///< In seconds on the wall.
  Excitation excitation = {};

  bool is_column() const { return frame.size[0] == 0 && frame.size[1] == 0; }
  InputFiles all_input_files() const;
  Warnings all_warnings() const;
};

/// Reads all files and notes what it chose in `parameters`. Throws InputError on all ranks.
Site read_site(const SiteSettings &settings, Parameters &parameters, MPI_Comm communicator,
               const std::optional<AreaOfInterest> &area = {});

/// Gives a site the record, the sources and the end that the settings name now. The mesh stays that which
/// allowed for the softening under the records that read_site() found. Throws InputError on all ranks.
void read_excitation(const SiteSettings &settings, Site &site, MPI_Comm communicator);

/// The receivers, at their depths below the surface of the mesh. All ranks call this and the next.
std::vector<PlacedReceiver> place_receivers(const Site &site, const Space &space);

std::unique_ptr<PointSources> place_sources(const Site &site, const TimeFunction &history,
                                            const Space &space);

} // namespace jiban
