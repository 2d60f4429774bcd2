#include "signal/suite_table.h"
#include "study/earlier_defaults.h"

#include <jiban/signal/measures.h>
#include <jiban/study/common_parameters.h>
#include <jiban/study/site.h>

namespace jiban {

namespace {

namespace fs = std::filesystem;

RecordName record_name(const std::string &value, const fs::path &base) {
  return parse_record_name(value,
                           [&](const std::string &path) { return Parameters::resolve_path(path, base); });
}

bool names_water_raster(const std::string &value) {
  return !value.empty() && !to_number(value) && normalize_name(value) != "dry";
}

void read_water_table(const std::string &value, SiteSettings &settings) {
  settings.water_table = to_number(value);
  settings.water_raster = names_water_raster(value) ? value : "";
  if (std::error_code ignored; settings.water_table.value_or(0) < 0)
    throw InputError("it is negative. Give the depth below the surface, or 0 for flooded ground.");
  else if (!settings.water_raster.empty() && !fs::exists(value, ignored))
    throw InputError("there is no file " + value + ". Give a depth in m with a decimal point, or a raster.");
}

void declare_ground(Parameters &parameters, SiteSettings &settings) {
  parameters.add_path("Ground/Profile", settings.profile,
                      "The layer table: a CSV file or a workbook. Required.");
  parameters.add("Ground/Profile headings", "",
                 "The only columns of the layer table that are read, by their headings. If empty, all.",
                 [&settings](const std::string &value) {
                   settings.profile_headings = value.empty() ? std::vector<std::string>() : split(value, ',');
                 });
  parameters.add_pair(
      "Ground/Size", settings.size, {0, 1e7},
      "The extent to the east and to the north, in m. Nothing varies along an axis of size "
      "0, so 0, 0 is a 1D column and "
      "L, 0 a section. If empty, that of the footprints, the terrain, or the first raster of an underside.");
  parameters.add_pair("Ground/Origin", settings.origin, {-1e9, 1e9},
                      "The map coordinates of the south-west corner, in m. If empty, that of the footprints "
                      "or the terrain; of an underside's raster if that gives the size; or else 0, 0.");
  parameters.add("Ground/Projection", "",
                 "The model's map projection, such as EPSG:6677, which origin, receivers, sources and a mesh "
                 "file use. If empty, the inputs' own if that is in "
                 "true metres, and otherwise the local UTM zone.",
                 [&](const std::string &value) { settings.projection = Projection(value); });
  parameters.add("Ground/Input projection", "",
                 "That of the rasters and footprints that state none. If empty, the model's.",
                 [&](const std::string &value) { settings.input_projection = Projection(value); });
  parameters.add_choice("Ground/North", settings.grid_north, "true", {{"true", false}, {"grid", true}},
                        "Whether azimuths and strikes count from true north or from the map's y axis.");
  parameters.add_path("Ground/Terrain", settings.terrain,
                      "A raster of elevations. If empty, the surface is flat, at z = 0.");
  parameters.add_path("Ground/Mesh file", settings.mesh_file,
                      "A Gmsh mesh whose physical volumes are the layers. It takes the place of size, origin "
                      "and terrain, and fixes the shape of the cells. If empty, the program makes the mesh.");
  parameters.add(
      "Ground/Water table", "",
      "Its depth below the surface in m, or a raster of depths. If empty, the ground is dry.",
      [&](const std::string &value) { read_water_table(value, settings); },
      [](const std::string &value, const fs::path &base) {
        return names_water_raster(value) ? Parameters::resolve_path(value, base) : value;
      });
  declare_switch(parameters, "Ground/Gravity", settings.gravity,
                 "Whether the shaking starts from the static stresses. If automatic, where soil that has a "
                 "strength lies under a slope, and for a factor of safety.");
  parameters.add_pair("Ground/Tilt", settings.tilt, {-60, 60},
                      "The degrees by which flat layers fall to the east and to the north, as an infinite "
                      "slope. Thicknesses and the record's components then refer to its plane.");
  parameters.add_choice("Ground/Sides", settings.sides, "free field",
                        {{"free field", Sides::free_field},
                         {"periodic", Sides::periodic},
                         {"absorbing", Sides::absorbing},
                         {"free", Sides::free}},
                        "What lies beyond the sides.");
  parameters.add_number(
      "Ground/Base margin", settings.base_margin, {0, 1e6},
      "How much of the half-space is meshed under the lowest underside, in m. The record and time "
      "zero still refer to that underside. If empty, what accuracy needs under uneven ground, and "
      "none under flat layers, a rigid base or a mesh file.");
  parameters.add_choice<std::optional<Absorbing>>(
      "Ground/Absorbing layers", settings.absorbing_layers, "automatic",
      {{"automatic", std::nullopt},
       {"false", Absorbing::none},
       {"true", Absorbing::all},
       {"base", Absorbing::base}},
      "Perfectly matched layers outside all absorbing faces, or only under the base. They need explicit "
      "steps. If automatic, sources get them where waves could return from the dashpots.");
}

void declare_discretization(Parameters &parameters, SiteSettings &settings) {
  parameters.add_choice<std::optional<Element>>(
      "Discretization/Element", settings.element, "automatic",
      {{"automatic", std::nullopt},
       {"tetrahedron", Element::tetrahedron},
       {"hexahedron", Element::hexahedron},
       {"discontinuous hexahedron", Element::discontinuous_hexahedron}},
      "The finite element. Discontinuous ones take no yielding soil. If automatic, a column has the 1D "
      "solver, and a mesh file keeps its cells. Flat layers get hexahedra where these are faster, unless a "
      "degree, a cell size, implicit steps or a GPU is chosen. All other models get tetrahedra.");
  parameters.add_count("Discretization/Degree", settings.degree, {1, 8},
                       "The polynomial degree: 1 or 2 on tetrahedra, 1 to 8 on hexahedra. If empty, 2, or "
                       "the fastest for automatic hexahedra.");
  parameters.add_choice<std::optional<Integrator>>(
      "Discretization/Integrator", settings.integrator, "automatic",
      {{"automatic", std::nullopt},
       {"implicit", Integrator::implicit_steps},
       {"explicit", Integrator::explicit_steps}},
      "If automatic, the steps are explicit where that is as accurate and faster. A choice of the implicit "
      "solver means implicit.");
  parameters.add_choice(
      "Discretization/Volumetric strain", settings.volumetric_strain, "automatic",
      {{"automatic", VolumetricStrain::automatic},
       {"full", VolumetricStrain::full},
       {"averaged", VolumetricStrain::averaged}},
      "Averaging it keeps saturated soil from locking; automatic does so where Vp/Vs exceeds 4.");
  parameters.add_number("Discretization/Highest frequency", settings.highest_frequency, {1e-3, 1e6},
                        "What the mesh and the time step must resolve, in Hz.");
  parameters.add_number(
      "Discretization/Cell size", settings.cell_size, {1e-6, 1e7},
      "The largest cell edge along each axis, in m. If empty, each layer gets as many nodes per shear "
      "wavelength at the highest frequency as its element needs: ten at degree 2.");
  parameters.add_choice(
      "Discretization/Allow for softening", settings.allows_for_softening, "true",
      {{"false", false}, {"true", true}},
      "Without a cell size: whether the layers that the record is expected to soften get thinner cells.");
  parameters.add_number("Discretization/Time step", settings.time_step, {1e-8, 100},
                        "In s. If empty, a twentieth of the period of the highest frequency.");
  parameters.add_number(
      "Discretization/End time", settings.end_time, {1e-8, 1e6},
      "In s from the record's first sample. If empty, the run goes on after the record and the "
      "sources until the motion has died away.");
  parameters.add_number(
      "Discretization/Run-out time", settings.run_out_time, {0, 1e6},
      "Without an end time: for how long at most the run goes on after the record and the sources, "
      "in s. If empty, 100 periods of the site's lowest mode, but no more than 120 s or 10 periods, "
      "whichever is longer.");
  parameters.add_number(
      "Discretization/Spectral radius", settings.spectral_radius, {0, 1},
      "The factor by which each step shrinks oscillations that are far too fast for it. At 1 the "
      "scheme is Newmark (1/4, 1/2) and conserves energy. If empty, 0.8 for elastic ground; with yielding "
      "soil 0.2, and less for steps that are shorter than the default.");
}

void declare_soil(Parameters &parameters, SiteSettings &settings) {
  parameters.add_choice(
      "Soil/Method", settings.soil_method, "nonlinear",
      {{"nonlinear", SoilMethod::nonlinear},
       {"equivalent linear", SoilMethod::equivalent_linear},
       {"linear", SoilMethod::linear}},
      "Equivalent linear is for columns. Linear soil keeps its modulus and damping at small strains.");
  parameters.add_number("Soil/Strain ratio", settings.strain_ratio, {0.1, 1},
                        "The effective strain of equivalent linear soil, over the peak strain.");
  parameters.add_choice(
      "Soil/Loops", settings.loops, "automatic", {{"automatic", Loops::automatic}, {"Masing", Loops::masing}},
      "If automatic, the loops follow the damping of a layer's curve where that has one, and are "
      "Masing's elsewhere.");
  parameters.add_choice<unsigned int>("Soil/Elements", settings.iwan.n_elements, "16",
                                      {{"8", 8}, {"12", 12}, {"16", 16}, {"24", 24}, {"32", 32}, {"64", 64}},
                                      "How many elements of Iwan's model each quadrature point has.");
  parameters.add_choice<unsigned int>(
      "Soil/Element sets", settings.iwan.n_sets, "4", {{"1", 1}, {"2", 2}, {"4", 4}},
      "How many different sets of them the points of a cell have. With fewer, yielding "
      "sends out steeper fronts, which raise the peak acceleration.");
}

void declare_motion(Parameters &parameters, MotionSettings &motion) {
  const std::array<std::string, 3> axes = {"East", "North", "Up"};
  for (unsigned int c = 0; c < 3; ++c)
    parameters.add(
        "Input motion/" + axes[c], "",
        "An acceleration record: 'file', or 'file, channel' if the file has several. If empty, no motion.",
        [&motion, c](const std::string &value) { motion.records[c] = record_name(value, {}); },
        [](const std::string &value, const fs::path &base) {
          const RecordName name = record_name(value, base);
          return name.file.string() + (name.channel.empty() ? "" : ", " + name.channel);
        });
  parameters.add_choice<std::optional<MotionKind>>(
      "Input motion/Kind", motion.kind, "",
      {{"outcrop", MotionKind::outcrop},
       {"incident", MotionKind::incident},
       {"within", MotionKind::within},
       {"surface", MotionKind::surface}},
      "Whether the record is the motion of a rock outcrop, the upgoing wave alone, the motion of a rigid "
      "base, or that of the soil's surface, which is then deconvolved. Required with a record.");
  parameters.add("Input motion/Unit", "",
                 "Such as g, m/s2, gal, cm/s2 or nm/s2. Required unless the files state it.",
                 [&](const std::string &value) { motion.unit = value; });
  parameters.add_number("Input motion/Scale", motion.scale, {-1e6, 1e6}, "A factor on all components.");
  parameters.add_number("Input motion/Azimuth", motion.azimuth, {-360, 360},
                        "The direction of the record given as North, in degrees clockwise from north, where "
                        "the files do not state it.");
  parameters.add_choice(
      "Input motion/Directions", motion.directions, "automatic",
      {{"automatic", RecordDirections::automatic},
       {"stated", RecordDirections::stated},
       {"as given", RecordDirections::as_given}},
      "Whether each record acts in the direction that its file states, or along the axis that it "
      "is given for. Automatic is stated, except for a mirrored pair of PEER records at oblique azimuths.");
  parameters.add_choice(
      "Input motion/Start times", motion.stated_start_times, "stated",
      {{"stated", true}, {"together", false}},
      "Whether the records are aligned by the times in their files, or all start at time zero.");
  parameters.add_choice("Input motion/Baseline correction", motion.correct_baseline, "false",
                        {{"false", false}, {"true", true}},
                        "Whether to remove the offset that makes a record drift.");
  parameters.add_pair("Input motion/Band pass", motion.band_pass, {0, 1e6},
                      "The corner frequencies of a zero-phase filter, in Hz. If empty, no filter.");
}

void declare_suite(Parameters &parameters, SiteSettings &settings) {
  parameters.add_pair(
      "Input motion/Station", settings.station, {-1e9, 1e9},
      "Where a record of the kind surface was taken, in map coordinates. If empty, at the model's centre.");
  parameters.add_path("Input motion/Suite", settings.suite,
                      "A table of records with the columns name, east, north, up, and optionally scale and "
                      "unit. It takes the place of East, North and Up.");
  parameters.add_path(
      "Input motion/Target spectrum", settings.target_spectrum,
      "A table of period and psa. Each record is scaled to it, and then by any scale that is given.");
  parameters.add_pair(
      "Input motion/Target periods", settings.target_periods, {1e-3, 100},
      "The range over which records are fitted to the target, in s. If empty, that of its table.");
  parameters.add_count("Variation/Profiles", settings.variation.profiles, {0, 100'000},
                       "How many random profiles of a column each record shakes.");
  parameters.add_count("Variation/Seed", settings.variation.seed, {0, 4e9},
                       "The same seed gives the same profiles.");
  parameters.add_number("Variation/Vs sigma", settings.variation.vs_sigma, {0, 0.6},
                        "The standard deviation of the natural logarithm of each layer's Vs.");
}

void declare_source(Parameters &parameters, SiteSettings &settings) {
  parameters.add_path("Source/Table", settings.sources,
                      "A table of point forces, moment tensors or subfaults, or a CMTSOLUTION or SRF file.");
  parameters.add("Source/Time function", "cosine",
                 "The history of each source: cosine, triangle, boxcar, gaussian, brune, ricker, pulse, or a "
                 "formula in t, s and duration.",
                 [&](const std::string &value) { settings.time_function = TimeFunction(value); });
}

void declare_damping(Parameters &parameters, SiteSettings &settings) {
  parameters.add_choice("Damping/Model", settings.damping.model, "constant Q",
                        {{"constant Q", DampingModel::constant_q}, {"Rayleigh", DampingModel::rayleigh}},
                        "How a layer's small-strain damping is realised.");
  parameters.add_pair(
      "Damping/Band", settings.damping_band, {1e-4, 1e6},
      "Two frequencies in Hz. Constant Q holds the damping ratio between them. Rayleigh's is "
      "exact at both, lower between them and higher outside. If empty, they follow from the site's "
      "lowest mode and the highest frequency.");
  parameters.add_number("Damping/Reference frequency", settings.damping.reference_frequency, {1e-4, 1e6},
                        "Where the layers' wave speeds hold under constant Q, in Hz.");
}

void declare_solver(Parameters &parameters, SiteSettings &settings) {
  declare(parameters, settings.solver);
  parameters.add_choice("Solver/Coarse levels", settings.hexahedral_coarse_levels, "automatic",
                        {{"automatic", false}, {"same cells", false}, {"hexahedra", true}},
                        "What lies under the finest level of a multigrid: the same cells at lower degrees, "
                        "or hexahedra also under tetrahedra. If automatic, the same cells.");
  parameters.add_choice("Solver/Predictor", settings.stepping.predictor, "automatic",
                        {{"automatic", Predictor::automatic},
                         {"none", Predictor::none},
                         {"Adams-Bashforth", Predictor::adams_bashforth},
                         {"data driven", Predictor::data_driven}},
                        "How a step's first guess is made.");
  declare_switch(
      parameters, "Solver/Time parallel", settings.stepping.time_parallel,
      "Whether the next three steps are iterated along with the present one. If automatic, they are not.");
  parameters.add_choice(
      "Solver/Device", settings.device.device, "cpu",
      {{"cpu", Device::cpu}, {"gpu", Device::gpu}, {"gpu on host", Device::gpu_on_host}},
      "Where the steps run. With 'gpu on host' the processor runs the GPU's code, for tests.");
  declare_switch(
      parameters, "Solver/FP16 arithmetic", settings.device.fp16_arithmetic,
      "Whether the cells of a GPU's preconditioner compute in 16 bits. If automatic, they do not.");
  parameters.add_number("Solver/Tolerance", settings.tolerance, {1e-14, 0.1},
                        "The out-of-balance force of a step, over the right-hand side of its incremental "
                        "equation. If empty, 1e-4 times the time step in s, within 1e-11 to 1e-6; a tenth of "
                        "that for a mesh file whose shear wave speeds differ more than tenfold.");
  parameters.add_count("Solver/Iteration limit", settings.stepping.iteration_limit, {1, 1e6},
                       "A step that needs more equilibrium iterations than this is cut.");
}

void declare_output(Parameters &parameters, SiteSettings &settings) {
  declare_results(parameters, settings.directory, settings.report);
  parameters.add(
      "Output/Receivers", "",
      "'name: east, north, depth; ...', or a CSV file of them. If empty, the centre of the surface.",
      [&](const std::string &value) { settings.receivers = value; },
      [](const std::string &value, const fs::path &base) {
        return is_receiver_list(value) ? value : Parameters::resolve_path(value, base);
      });
  settings.periods = default_periods();
  parameters.add_list("Output/Periods", settings.periods, {1e-3, 100},
                      "Those of the response spectra, in s.");
  parameters.add_list("Output/Map periods", settings.map_periods, {1e-2, 100},
                      "Those at which RotD50 is mapped, in s; up to 30.");
  parameters.add("Output/Stress layers", "",
                 "The elastic layers, such as a structure's, whose peak stresses are written, with "
                 "semicolons or commas between their names.",
                 [&](const std::string &value) { settings.stress_layers = value; });
  parameters.add_choice("Output/Factor of safety", settings.finds_safety, "false",
                        {{"false", false}, {"true", true}},
                        "Whether to find the static factor of safety, by strength reduction.");
  parameters.add_number("Output/Snapshot every", settings.snapshot_every, {0, 1e6},
                        "The time between ParaView snapshots, in s; 0 for none. If empty, a fiftieth of the "
                        "likely length of the run.");
  parameters.add_number(
      "Output/Checkpoint every", settings.checkpoint_every, {0, 1e9},
      "The wall-clock time between checkpoints, in s. There is also one after the last step. With 0, "
      "only a signal to stop brings one.");
}

} // namespace

SiteSettings::SiteSettings(Parameters &parameters) {
  parameters.on_resume = [&parameters] { return inherit_defaults(parameters, MPI_COMM_WORLD); };
  declare_ground(parameters, *this);
  declare_discretization(parameters, *this);
  declare_soil(parameters, *this);
  declare_motion(parameters, motion);
  declare_suite(parameters, *this);
  declare_source(parameters, *this);
  declare_damping(parameters, *this);
  declare_solver(parameters, *this);
  declare_output(parameters, *this);
}

bool SiteSettings::takes_column_solver() const {
  const bool asks_for_elements =
      element || degree || cell_size || integrator || spectral_radius || tolerance || chooses_a_solver() ||
      stepping.iteration_limit != SteppingSettings().iteration_limit || device.device != Device::cpu ||
      damping.model == DampingModel::rayleigh || base_margin > 0. ||
      absorbing_layers.value_or(Absorbing::none) != Absorbing::none || snapshot_every > 0. ||
      !stress_layers.empty();
  return offers_column_solver && size == std::array<double, 2>{} && mesh_file.empty() &&
         (!asks_for_elements || soil_method == SoilMethod::equivalent_linear || variation.profiles > 0);
}

bool SiteSettings::chooses_a_solver() const {
  return solver.method != Method::automatic || solver.cycle != Cycle::automatic ||
         solver.coarse_solver != CoarseSolver::automatic || solver.selective || solver.fp21_vectors ||
         solver.fp16_messages || hexahedral_coarse_levels || stepping.predictor != Predictor::automatic ||
         stepping.time_parallel;
}

} // namespace jiban
