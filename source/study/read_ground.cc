#include "study/read_ground.h"

#include "column/nonlinear.h"
#include "geo/raster.h"
#include "mesh/padded_plan.h"
#include "soil/overburden.h"
#include "study/boundaries.h"
#include "study/lowest_mode.h"
#include "study/resolution.h"
#include "study/slopes.h"
#include "study/sublayers.h"

#include <iomanip>

namespace jiban {

namespace {

/// However fast the soil softens, its nodes lie no closer than this share of the distance at degree 2.
constexpr double flattest_cell = 1. / 3;

/// The forecast of the strains is rough, and the peak acceleration needs more than the spectra do.
constexpr double softening_reserve = 4. / 3;

/// The thickness of the absorbing layers, in node distances of the fastest ground.
constexpr double absorbing_nodes = 10;

/// With so many times the usual nodes, a diagonal mass slows waves no more than the default implicit step
/// does.
constexpr double diagonal_mass_reserve = 1.2;

constexpr double nodes_per_slope = 12;

using Interfaces = std::vector<std::vector<double>>;

Interfaces sample_interfaces(const Relief &relief) {
  constexpr unsigned int intervals = 96;
  Interfaces columns;
  for (unsigned int j = 0; j <= (relief.size[1] > 0 ? intervals : 0); ++j)
    for (unsigned int i = 0; i <= (relief.size[0] > 0 ? intervals : 0); ++i)
      columns.push_back(relief.interfaces(relief.size[0] * i / intervals, relief.size[1] * j / intervals));
  return columns;
}

/// Reads the layer table and all that gives the layers their shape.
class GroundReader {
public:
  GroundReader(const SiteSettings &settings, const MeshChoice &choice,
               const std::optional<AreaOfInterest> &area, Site &site, const ShakingPeaks &peaks,
               Faults &faults)
      : settings(settings), discretization(choice.discretization), spectral(choice.spectral),
        absorbing(choice.absorbing), area(area), profile(site.ground.profile), frame(site.frame),
        warnings(site.warnings), base_margin(site.ground.base_margin), peaks(peaks),
        is_column_solver(site.has_column_solver) {
    if (settings.profile.empty())
      throw InputError("Ground/Profile is not set. Name the layer table there.");
    profile = read_profile(
        settings.profile, warnings, !settings.terrain.empty() || !settings.mesh_file.empty(),
        settings.profile_headings, &faults, settings.water_table || !settings.water_raster.empty());
    for (Layer &layer : profile.layers)
      layer.is_linear = settings.soil_method == SoilMethod::linear;
    if (is_column_solver)
      reserve = nonlinear_cells_per_wavelength / nodes_per_wavelength(discretization);
    if (choice.is_explicit && discretization.element == Element::tetrahedron && settings.mesh_file.empty() &&
        std::none_of(profile.layers.begin(), profile.layers.end(), std::mem_fn(&Layer::yields)))
      reserve = diagonal_mass_reserve;
  }

  std::shared_ptr<const MeshPlan> plan() {
    auto result = settings.mesh_file.empty() ? plan_own_mesh() : plan_imported_mesh();
    const std::size_t n_listed = profile.layers.size();
    profile.layers.resize(result->layers.size(), profile.half_space);
    if (base_margin > 0) {
      // The record refers to the top of the margin, so the wave must lose nothing on its way there.
      Layer &margin = profile.layers.back();
      margin.name = "base margin";
      margin.damping = 0;
      margin.damping_p.reset();
    } else if (profile.layers.size() > n_listed && result->layers.back().count == 0) {
      profile.layers.pop_back();
    }
    return pad(result, padding);
  }

  /// Comes after the plan.
  std::function<double(double, double)> water_table() const {
    if (settings.water_table)
      return [depth = *settings.water_table](double, double) { return depth; };
    if (settings.water_raster.empty())
      return {};
    const auto grid = std::make_shared<ElevationGrid>(
        open(settings.water_raster)
            .read(frame, cell_size(profile.layers[0]), warnings, Raster::Values::lengths));
    return [grid](const double x, const double y) { return grid->at(x, y); };
  }

private:
  double resolving_size(const Layer &layer) const {
    return discretization.degree * std::min(layer.vs, layer.at({0, 1}).vs) /
           (reserve * nodes_per_wavelength(discretization) * settings.highest_frequency);
  }

  double cell_size(const Layer &layer) const { return settings.cell_size.value_or(resolving_size(layer)); }

  /// About the effective stress in the middle of a layer, where that is largest.
  double middle_stress(const Interfaces &columns, const std::size_t layer) const {
    double largest = 0;
    for (const std::vector<double> &z : columns) {
      Overburden overburden(settings.water_table.value_or(settings.water_raster.empty() ? HUGE_VAL : 0));
      for (unsigned int l = 0; l <= layer; ++l)
        overburden.add(l, profile.layers[l].density, z[l] - z[l + 1]);
      largest = std::max(largest, overburden.effective_stress(z[0] - (z[layer] + z[layer + 1]) / 2));
    }
    return largest;
  }

  /// The record's waves travel up and down, so softening calls for thinner rows of cells but no narrower
  /// ones.
  std::vector<double> cell_heights(const Interfaces &columns) const {
    std::vector<double> heights(profile.layers.size(), HUGE_VAL);
    if (settings.cell_size || !settings.allows_for_softening || is_column_solver)
      return heights;
    const std::vector<double> strains = expected_strains(profile.layers, columns, peaks);
    for (std::size_t l = 0; l < heights.size(); ++l) {
      const Layer &listed = profile.layers[l];
      const Layer layer = listed.at({middle_stress(columns, l), listed.at({0, 1}).vs < listed.vs ? 1. : 0.});
      const double spacing = softened_resolution(layer, strains[l], discretization) /
                             (softening_reserve * settings.highest_frequency);
      const double widest =
          std::min(cell_size(layer), discretization.degree * layer.vs /
                                         (nodes_per_wavelength({}) * settings.highest_frequency));
      if (layer.yields())
        heights[l] = std::max(discretization.degree * spacing, flattest_cell * widest);
    }
    return heights;
  }

  /// A slide needs some cells over the height of its slope, however long the waves are.
  double sliding_size(const Layer &layer, const Interfaces &columns) const {
    const auto [low, high] = std::minmax_element(columns.begin(), columns.end(),
                                                 [](const auto &a, const auto &b) { return a[0] < b[0]; });
    const double usual = cell_size(layer),
                 size = discretization.degree * ((*high)[0] - (*low)[0]) / nodes_per_slope;
    const bool slides = layer.strength && layer.yields() && settings.gravity != false &&
                        !settings.cell_size && size > usual / 30;
    return slides ? std::clamp(size, flattest_cell * usual, usual) : usual;
  }

  double margin_cell_size() const {
    return std::max(cell_size(profile.half_space), resolving_size(profile.half_space));
  }

  double coarsest_cell_size() const {
    double size = settings.motion.kind == MotionKind::within ? 0 : margin_cell_size();
    for (const Layer &layer : profile.layers)
      size = std::max(size, cell_size(layer));
    return size;
  }

  void choose_padding() {
    if (absorbing == Absorbing::none || frame.size == std::array<double, 2>{})
      return;
    const double thickness = absorbing_nodes * coarsest_cell_size() / discretization.degree;
    const bool has_open_sides = settings.sides == Sides::free_field || settings.sides == Sides::absorbing;
    for (unsigned int axis = 0; axis < 2; ++axis)
      padding[axis] = absorbing == Absorbing::all && has_open_sides && frame.size[axis] > 0 ? thickness : 0;
    base_margin = padding[2] = settings.motion.kind == MotionKind::within ? 0 : thickness;
  }

  void choose_base_margin(double needed) {
    choose_padding();
    if (settings.motion.kind == MotionKind::within || is_column_solver)
      return;
    needed = padding[2] > 0 ? 0 : needed;
    const double margin = settings.base_margin.value_or(needed);
    base_margin += margin;
    if (margin < needed / 2)
      warnings.push_back(
          concat("The base reflects the waves that the uneven ground scatters, as Ground/Base margin is ",
                 margin, " m. Leave it empty, which gives ", needed, " m."));
  }

  void choose_projection_for(const std::optional<AreaOfInterest> &input, const MapPoint &own_centre) {
    frame.projection = input ? choose_projection(settings.projection, input->projection, input->centre)
                             : choose_projection(settings.projection, {}, own_centre);
  }

  std::shared_ptr<const MeshPlan> plan_imported_mesh() {
    for (const auto &[name, is_set] : {std::pair{"Terrain", !settings.terrain.empty()},
                                       {"Size", settings.size.has_value()},
                                       {"Origin", settings.origin.has_value()}})
      if (is_set)
        throw InputError(
            concat("Ground/", name,
                   " is set, but Ground/Mesh file fixes the shape of the ground. Remove one of them."));
    if (profile.has_geometry())
      warnings.push_back(concat(settings.profile.string(),
                                ": thicknesses and bottoms are ignored, as the mesh file has the layers."));

    std::vector<std::string> names;
    for (const Layer &layer : profile.layers)
      names.push_back(layer.name);
    names.push_back(profile.half_space.name);
    MeshFile file = read_mesh_file(settings.mesh_file, names, warnings);
    const auto &records = settings.motion.records;
    if ((!settings.suite.empty() || std::any_of(records.begin(), records.end(),
                                                [](const RecordName &name) { return !name.file.empty(); })) &&
        std::none_of(file.boundary.begin(), file.boundary.end(),
                     [](const MeshFile::Face &face) { return face.boundary == MeshFile::Boundary::base; }))
      throw InputError(concat(settings.mesh_file.string(),
                              ": the mesh has no base for the record to enter by. Make its underside level, "
                              "or put it into a physical surface named 'base'."));
    frame.origin = {file.lowest[0], file.lowest[1]};
    frame.size = {file.highest[0] - file.lowest[0], file.highest[1] - file.lowest[1]};
    choose_projection_for(area, frame.origin);

    Discretization element = discretization;
    if (file.vertices_per_cell == 4 && element.element != Element::tetrahedron) {
      warnings.emplace_back("Discretization/Element is ignored, as the mesh file has tetrahedra.");
      element.element = Element::tetrahedron;
    } else if (file.vertices_per_cell == 8 && element.element == Element::tetrahedron) {
      element.element = Element::hexahedron;
    }
    element.check();
    choose_padding();
    if (padding != Padding{})
      file = widen(std::move(file), padding, coarsest_cell_size(), names.size());
    return plan_mesh(std::move(file), element, settings.sides == Sides::periodic);
  }

  Raster open(const std::filesystem::path &file) const { return {file, settings.assumed_projection()}; }

  /// The area of interest comes first, then the terrain. An underside gives the extent only if nothing else
  /// does.
  void choose_frame() {
    std::filesystem::path file = settings.terrain;
    for (const Layer &layer : profile.layers)
      for (const std::filesystem::path &raster :
           {layer.bottom_raster, layer.depth_raster, layer.thickness_raster})
        file = file.empty() ? raster : file;
    file = file.empty() ? settings.water_raster : file;
    std::optional<AreaOfInterest> input = area;
    if (!input && !file.empty()) {
      const Raster raster = open(file);
      input = {raster.projection(), raster.centre(),
               [raster](const Projection &model) { return raster.extent(model); }};
    }
    if (!input && !settings.size)
      throw InputError(
          "Ground/Size is not set. Give the extent to the east and north in m, or 0, 0 for a column.");
    choose_projection_for(input, settings.origin.value_or(MapPoint{}));

    const bool follows_input = area || !settings.terrain.empty() || !settings.size;
    const MapFrame extent =
        follows_input && !(settings.size && settings.origin) ? input->extent(frame.projection) : MapFrame();
    frame.origin = settings.origin.value_or(extent.origin);
    for (unsigned int axis = 0; axis < 2; ++axis) {
      frame.size[axis] = settings.size ? (*settings.size)[axis]
                                       : extent.size[axis] - (frame.origin[axis] - extent.origin[axis]);
      if (!settings.size && frame.size[axis] <= 0)
        throw InputError(concat(std::fixed, "Ground/Origin lies beyond the input, which begins at ",
                                extent.origin[0], ", ", extent.origin[1], " in the projection ",
                                frame.projection.name(), ". Move it, or leave it empty."));
    }
  }

  std::shared_ptr<const MeshPlan> plan_own_mesh() {
    if (!profile.has_geometry())
      throw InputError(
          concat(settings.profile.string(),
                 ": no layer has a thickness, depth or bottom. Add such a column, or set Ground/Mesh file."));
    discretization.check();
    choose_frame();
    if (!profile.is_flat() || !settings.terrain.empty())
      return plan_relief();
    std::vector<LayeredGrid::Slab> slabs;
    std::vector<double> interfaces = {0};
    for (const Layer &layer : profile.layers)
      interfaces.push_back(interfaces.back() - layer.thickness);
    const std::vector<double> heights = cell_heights({interfaces});
    for (std::size_t l = 0; l < heights.size(); ++l)
      slabs.push_back({profile.layers[l].thickness, cell_size(profile.layers[l]), heights[l]});
    choose_base_margin(0);
    if (base_margin > 0)
      slabs.push_back({base_margin, margin_cell_size()});
    return plan_mesh(LayeredGrid({frame.size[0] + 2 * padding[0], frame.size[1] + 2 * padding[1]}, slabs),
                     discretization);
  }

  std::shared_ptr<const MeshPlan> plan_relief() {
    double finest = cell_size(profile.half_space);
    for (const Layer &layer : profile.layers)
      finest = std::min(finest, cell_size(layer));

    Relief relief{frame.size, {}, {}, HUGE_VAL, settings.sides == Sides::periodic, frame.origin};
    relief.mixes_layers = spectral;
    const auto surface = [&](const std::optional<double> level, const std::filesystem::path &file,
                             const Raster::Values values) -> Relief::Surface {
      if (level)
        return [z = *level](double, double) { return z; };
      if (file.empty())
        return {};
      const auto grid = std::make_shared<ElevationGrid>(open(file).read(frame, finest, warnings, values));
      relief.detail = std::min({relief.detail, grid->spacing[0], grid->spacing[1]});
      return [grid](const double x, const double y) { return grid->at(x, y); };
    };
    relief.terrain = surface({}, settings.terrain, Raster::Values::elevations);
    for (const Layer &layer : profile.layers) {
      Relief::Surface underside = surface(layer.bottom, layer.bottom_raster, Raster::Values::elevations);
      if (const Relief::Surface depth = surface(layer.depth, layer.depth_raster, Raster::Values::lengths))
        underside = [depth, top = relief.terrain](const double x, const double y) {
          return (top ? top(x, y) : 0) - depth(x, y);
        };
      relief.layers.push_back({cell_size(layer), layer.thickness, underside,
                               surface({}, layer.thickness_raster, Raster::Values::lengths)});
    }
    relief.layers.push_back({cell_size(profile.half_space)});
    const Interfaces columns = sample_interfaces(relief);
    const std::vector<double> heights = cell_heights(columns);
    for (std::size_t l = 0; l < heights.size(); ++l) {
      relief.layers[l].cell_height = heights[l];
      relief.layers[l].cell_size = sliding_size(profile.layers[l], columns);
    }
    choose_base_margin(needed_base_margin(relief, columns, profile));
    relief.margin = {margin_cell_size(), base_margin};

    auto result = plan_mesh(widen(relief, padding), discretization, warnings);
    for (std::size_t l = 0; l < profile.layers.size(); ++l)
      if (result->layers[l].count == 0)
        warnings.push_back(concat("Layer '", profile.layers[l].name,
                                  "' is nowhere in the model: its bottom is not below "
                                  "its top. A bottom is an elevation; for depths, name the column depth."));
    return result;
  }

  const SiteSettings &settings;
  Discretization discretization;
  bool spectral;
  Absorbing absorbing;
  double reserve = 1;
  Padding padding{};
  const std::optional<AreaOfInterest> &area;
  Profile &profile;
  MapFrame &frame;
  Warnings &warnings;
  double &base_margin;
  ShakingPeaks peaks;
  bool is_column_solver;
};

void check_elements(const Ground &ground, Warnings &warnings) {
  const auto [element, degree] = ground.plan->discretization;
  const std::vector<Material> materials = ground.materials();
  for (const ListedLayer &listed : listed_layers(ground)) {
    const unsigned int l = listed.end - 1;
    const Layer &layer = ground.profile.layers[l];
    if (layer.yields() && element == Element::discontinuous_hexahedron)
      throw InputError(concat("Discretization/Element: discontinuous hexahedra are elastic only, and layer '",
                              layer.name,
                              "' yields. Use hexahedron or tetrahedron, or empty its hmax, reference_strain, "
                              "curve and strength."));
    if (layer.damping_p &&
        (element == Element::discontinuous_hexahedron || ground.damping.model == DampingModel::rayleigh))
      throw InputError(concat("Layer '", layer.name,
                              "' damps P waves unlike S waves, which needs Damping/Model = constant Q and a "
                              "continuous Discretization/Element. Choose those, or remove the column qp."));
    if (materials[l].averaged_volume && element == Element::tetrahedron && degree == 1)
      warnings.push_back(concat("Tetrahedra of degree 1 lock in layer '", layer.name,
                                "', and averaging cannot help them. Use degree 2."));
  }
}

/// Rayleigh damping is exact at the lowest mode and at the highest frequency. Constant Q reaches an octave
/// beyond both, since yielding lowers the one and adds overtones to the other, and it takes in the reference
/// frequency. Two decades cost no more mechanisms than one and a half.
std::array<double, 2> default_damping_band(const SiteSettings &settings, const double lowest_mode) {
  const double highest = settings.highest_frequency, reference = settings.damping.reference_frequency;
  // Rounding keeps the band the same on every machine, and fit for a parameter file.
  const double lowest = std::stod(concat(std::setprecision(3), lowest_mode));
  if (settings.damping.model == DampingModel::rayleigh)
    return {std::min(lowest, highest), highest};
  return {std::min({lowest / 2, highest / 50, reference}), std::max(2 * highest, reference)};
}

} // namespace

Site read_ground(const SiteSettings &settings, const MeshChoice &choice,
                 const std::optional<AreaOfInterest> &area, const double time_step,
                 const ShakingPeaks &peaks) {
  Site site;
  site.has_column_solver = settings.takes_column_solver();
  site.time_step = time_step;
  site.highest_frequency = settings.highest_frequency;
  site.stepping = settings.stepping;
  Ground &ground = site.ground;
  if (settings.damping_band && (*settings.damping_band)[0] > (*settings.damping_band)[1])
    throw InputError("Damping/Band: the lower frequency comes first. Swap the two.");
  ground.sides = settings.sides;
  ground.rigid_base = settings.motion.kind == MotionKind::within;
  ground.volumetric_strain = settings.volumetric_strain;
  ground.loops = settings.loops;
  ground.iwan = settings.iwan;
  Faults faults;
  faults.attempt([&] {
    GroundReader reader(settings, choice, area, site, peaks, faults);
    ground.plan = reader.plan();
    ground.water_table = reader.water_table();
    plan_gravity(settings, site, faults);
  });
  faults.refuse();
  divide_into_sublayers(ground);
  site.north = settings.grid_north ? 0 : site.frame.true_north();
  site.lowest_frequency = lowest_mode(ground);
  ground.damping = {settings.damping.model,
                    settings.damping_band.value_or(default_damping_band(settings, site.lowest_frequency)),
                    settings.damping.reference_frequency, time_step};
  check_elements(ground, site.warnings);
  return site;
}

} // namespace jiban
