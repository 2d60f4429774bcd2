#pragma once

#include <jiban/base/error.h>
#include <jiban/mesh/ground_mesh.h>
#include <jiban/mesh_file/mesh_file.h>

#include <deal.II/base/bounding_box.h>

#include <functional>

namespace jiban {

/// What is known of a mesh of the ground before it is made. Every rank has all of it.
///
/// x and y are metres from the south-west corner, and z is the elevation. A cell's material id is its layer.
class MeshPlan {
public:
  /// A piece of a vertical line that is about one cell high.
  struct Row {
    unsigned int layer;
    double bottom, top;
  };

  struct LayerCells {
    double count = 0;
    double size = 0; ///< The extent of the larger cells along the axes on which the motion varies.
    double volume = 0;
    double height = 0;   ///< The vertical extent of the larger cells.
    double thinness = 0; ///< The sum over the cells of 1 / their least extent, or 0 if that is not known.
  };

  virtual ~MeshPlan() = default;

  virtual std::unique_ptr<dealii::Triangulation<3>> make_mesh(MPI_Comm communicator,
                                                              const CellCost &cost = {}) const = 0;

  /// The hexahedra that the tetrahedra of make_mesh() were cut from, for the mixed multigrid. Null under
  /// uneven ground, where a Body makes an octree of its own.
  virtual std::unique_ptr<dealii::Triangulation<3>>
  make_background(const dealii::Triangulation<3> &mesh) const;

  /// The ground under a place, from the base up. Empty where there is none.
  virtual std::vector<Row> rows_at(double x, double y) const = 0;

  /// The layers at some points of a cell's unit cube, where a layer thins out within a hexahedron. Empty for
  /// a cell of one layer.
  virtual std::vector<unsigned int> layers_within(const dealii::Triangulation<3>::cell_iterator & /*cell*/,
                                                  const std::vector<dealii::Point<3>> & /*points*/) const {
    return {};
  }

  double n_cells() const;

  /// How thick the cells of a layer are, if their thinness is not known.
  double typical_extent(const LayerCells &layer) const;

  bool is_padded() const { return padding != std::array<double, 3>{}; }

  /// About which share of a layer's cells lies in the absorbing layers.
  double absorbing_share(unsigned int layer) const;

  /// The model without its absorbing layers. It has no top, and no bottom without a layer there.
  dealii::BoundingBox<3> inside() const;

  Discretization discretization;
  std::array<double, 2> widths{}; ///< Never zero.
  std::array<bool, 2> uniform{};  ///< Whether nothing varies along an axis, which is then one cell wide.
  std::vector<LayerCells> layers;

  /// The thickness of the absorbing layers beyond both ends of each width, and at the bottom of the rows.
  std::array<double, 3> padding{};

  double n_nodes = 0; ///< An estimate.
};

/// Ground whose surface or interfaces are not flat.
struct Relief {
  /// An elevation as a function of x and y.
  using Surface = std::function<double(double, double)>;

  struct Layer {
    double cell_size;
    double thickness = 0;           ///< Below the layer above, unless there is an underside.
    Surface underside = {};         ///< The layer vanishes where this is not below its top.
    Surface varying_thickness = {}; ///< Takes the place of the thickness.
    double cell_height = HUGE_VAL;  ///< A further limit on the vertical extent of a cell.

    double row_height() const { return std::min(cell_size, cell_height); }
  };

  std::array<double, 2> size;
  Surface terrain;

  /// From the top. The last one fills what the others leave above their lowest underside.
  std::vector<Layer> layers;

  double detail;                     ///< The surfaces have no features that are smaller than this.
  bool periodic = false;             ///< Whether opposite sides must be meshed alike.
  std::array<double, 2> origin = {}; ///< The map position of the south-west corner, for messages.

  /// If it has a thickness, a level layer between the lowest underside and the base. It comes last in the
  /// plan.
  Layer margin = {0};

  /// Whether hexahedra may hold several layers, as spectral ones can. They are then graded too.
  bool mixes_layers = false;

  bool can_be_graded() const { return size[0] > 0 && size[1] > 0 && !periodic; }

  /// The elevations of the surface and of the undersides of all `layers` but the last. They never rise.
  std::vector<double> interfaces(double x, double y) const;
};

std::shared_ptr<const MeshPlan> plan_mesh(const LayeredGrid &grid, const Discretization &discretization);

/// Tetrahedra conform to all interfaces, and hexahedra wherever a layer is thicker than its flattest rows.
/// Throws InputError.
std::shared_ptr<const MeshPlan> plan_mesh(const Relief &relief, const Discretization &discretization,
                                          Warnings &warnings);

/// The file's cells must have the element's shape. Throws InputError if `periodic` and opposite sides differ.
std::shared_ptr<const MeshPlan> plan_mesh(MeshFile file, const Discretization &discretization, bool periodic);

} // namespace jiban
