// Meshes that Gmsh makes during the test, and real ones.

#include "base/refusal.h"
#include "mesh_file/gmsh_reader.h"
#include "support/scratch_folder.h"

#include <jiban/base/text.h>
#include <jiban/mesh_file/mesh_file.h>

#include <gmock/gmock.h>
#include <gmsh.h>

#include <map>
#include <random>
#include <set>

namespace jiban {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

std::vector<double> volumes_by_material(const MeshFile &mesh) {
  std::vector<double> volumes;
  for (std::size_t cell = 0; cell < mesh.n_cells(); ++cell) {
    EXPECT_GT(mesh.volume(cell), 0);
    volumes.resize(std::max<std::size_t>(volumes.size(), mesh.materials[cell] + 1));
    volumes[mesh.materials[cell]] += mesh.volume(cell);
  }
  return volumes;
}

/// The areas of surface, base and sides, whose faces must be triangles or rectangles.
std::vector<double> areas(const MeshFile &mesh) {
  std::vector<double> sums(3);
  for (const MeshFile::Face &face : mesh.boundary) {
    const auto edge = [&](unsigned int v, unsigned int d) {
      return mesh.vertices[face.vertices[v]][d % 3] - mesh.vertices[face.vertices[0]][d % 3];
    };
    const auto normal = [&](unsigned int d) {
      return edge(1, d) * edge(2, d + 1) - edge(2, d) * edge(1, d + 1);
    };
    sums[static_cast<int>(face.boundary)] +=
        std::hypot(normal(0), normal(1), normal(2)) / (face.vertices[3] == ~0U ? 2 : 1);
  }
  return sums;
}

auto near(const std::vector<double> &values) {
  return Pointwise(DoubleNear(1e-6), values);
}

/// The names of an entity's groups, as Gmsh has them.
std::vector<std::string> groups_in_gmsh(int dimension, int entity, bool is_format_2) {
  std::vector<int> groups;
  int parent_dimension = -1, parent = -1;
  gmsh::model::getParent(dimension, entity, parent_dimension, parent);
  if (!is_format_2)
    gmsh::model::getPhysicalGroupsForEntity(dimension, entity, groups);
  else if (const int group = parent_dimension == dimension ? parent : entity; group != 0)
    groups = {group};
  std::vector<std::string> names(groups.size());
  for (std::size_t g = 0; g < groups.size(); ++g) {
    gmsh::model::getPhysicalName(dimension, std::abs(groups[g]), names[g]);
    names[g] = names[g].empty() ? std::to_string(std::abs(groups[g])) : names[g];
  }
  return names;
}

/// Compares the nodes, and the elements with their order and their groups.
void expect_same_as_gmsh(const std::filesystem::path &file, bool is_format_2) {
  const mesh_file::GmshContent content = mesh_file::read_gmsh_file(file);
  gmsh::initialize(0, nullptr, false);
  gmsh::option::setNumber("General.Terminal", 0);
  // This turns the groups of format 2 into entities.
  gmsh::option::setNumber("Mesh.SwitchElementTags", is_format_2 ? 1 : 0);
  gmsh::option::setNumber("Mesh.PartitionCreateTopology", 0);
  gmsh::open(file.string());

  const auto by_number = [](const std::vector<std::size_t> &numbers, const std::vector<double> &x) {
    std::map<std::size_t, std::array<double, 3>> points;
    for (std::size_t n = 0; n < numbers.size(); ++n)
      points[numbers[n]] = {x.at(3 * n), x.at(3 * n + 1), x.at(3 * n + 2)};
    return points;
  };
  std::vector<std::size_t> node_numbers;
  std::vector<double> coordinates, unused;
  gmsh::model::mesh::getNodes(node_numbers, coordinates, unused, -1, -1, false, false);
  EXPECT_EQ(by_number(content.node_numbers, content.coordinates), by_number(node_numbers, coordinates));

  using Block =
      std::tuple<int, int, std::vector<std::string>, std::vector<std::size_t>, std::vector<std::size_t>>;
  std::vector<Block> found, expected;
  found.reserve(content.blocks.size());
  for (const mesh_file::ElementBlock &block : content.blocks)
    found.emplace_back(block.dimension, block.type, block.groups, block.numbers, block.nodes);
  gmsh::vectorpair entities;
  gmsh::model::getEntities(entities);
  for (const auto &[dimension, entity] : entities) {
    std::string kind;
    gmsh::model::getType(dimension, entity, kind);
    if (dimension < 2 || kind.rfind("Ghost", 0) == 0)
      continue;
    std::vector<int> types;
    std::vector<std::vector<std::size_t>> numbers, element_nodes;
    gmsh::model::mesh::getElements(types, numbers, element_nodes, dimension, entity);
    std::map<int, Block> by_type;
    for (std::size_t t = 0; t < types.size(); ++t)
      by_type[types[t]] = {dimension, types[t], groups_in_gmsh(dimension, entity, is_format_2), numbers[t],
                           element_nodes[t]};
    for (const auto &[type, block] : by_type)
      expected.push_back(block);
  }
  gmsh::finalize();
  EXPECT_THAT(expected, testing::Not(IsEmpty()));
  EXPECT_EQ(found, expected);
}

class GeneratedMeshes : public testing::Test {
protected:
  std::filesystem::path generate(const std::string &geometry, double version = 4.1, bool binary = false,
                                 int n_parts = 1) {
    std::filesystem::path file = folder.path() / "ground.msh";
    gmsh::initialize(0, nullptr, false);
    gmsh::option::setNumber("General.Terminal", 0);
    gmsh::open(folder.write("ground.geo", "SetFactory(\"OpenCASCADE\");\n" + geometry + "\n").string());
    gmsh::model::mesh::generate(3);
    if (n_parts > 1)
      gmsh::model::mesh::partition(n_parts);
    gmsh::option::setNumber("Mesh.MshFileVersion", version);
    gmsh::option::setNumber("Mesh.Binary", binary ? 1 : 0);
    gmsh::write(file.string());
    gmsh::finalize();
    return file;
  }

  MeshFile read(const std::filesystem::path &file) { return read_mesh_file(file, names, warnings); }

  std::string refused(const std::filesystem::path &file) {
    return refusal([&] { read(file); });
  }

  const std::string boxes = "Box(1) = {0, 0, -1, 4, 3, 1}; Box(2) = {0, 0, -3, 4, 3, 2};\n";
  const std::string groups = "Physical Volume(\"Soft_Clay\") = {1}; Physical Volume(\"rock\") = {2};\n"
                             "MeshSize{PointsOf{Volume{:};}} = 2;\n";
  const std::string layers = boxes + "Coherence;\n" + groups;
  const std::string bricks = "Transfinite Curve{:} = 3; Transfinite Surface{:}; Recombine Surface{:};\n"
                             "Transfinite Volume{:};\n";
  std::vector<std::string> names{"soft clay", "rock"};
  ScratchFolder folder;
  Warnings warnings;
};

TEST_F(GeneratedMeshes, AllFormatsAndElementsGiveTheGeometry) {
  const std::string second = "Mesh.ElementOrder = 2;";
  for (const std::string &elements :
       {std::string(), second, bricks, bricks + second, bricks + second + "Mesh.SecondOrderIncomplete = 1;"})
    for (const double version : {2.2, 4.1})
      for (const bool binary : {false, true}) {
        SCOPED_TRACE(concat(elements, version, binary ? " binary" : " text"));
        const MeshFile mesh = read(generate(layers + elements, version, binary));
        EXPECT_EQ(mesh.vertices_per_cell, elements.size() < bricks.size() ? 4U : 8U);
        if (mesh.vertices_per_cell == 8) {
          EXPECT_EQ(mesh.vertices.size(), 3U * 3 * 5);
        }
        EXPECT_THAT(volumes_by_material(mesh), near({12, 24}));
        EXPECT_THAT(areas(mesh), near({12, 12, 42}));
        EXPECT_THAT(mesh.lowest, near({0, 0, -3}));
        EXPECT_THAT(mesh.highest, near({4, 3, 0}));
        EXPECT_TRUE(std::is_sorted(mesh.boundary.begin(), mesh.boundary.end(),
                                   [](const auto &a, const auto &b) { return a.vertices < b.vertices; }));
        EXPECT_THAT(warnings, IsEmpty());
      }
}

TEST_F(GeneratedMeshes, TheParserFindsWhatGmshFinds) {
  const std::string tagged = layers + "Physical Surface(\"base\") = {1, -2}; Physical Surface(9) = {2, 3};\n"
                                      "Physical Curve(\"edge\") = {1}; Physical Point(\"corner\") = {1};\n";
  const std::string prisms = "Rectangle(1) = {0, 0, 0, 1, 1}; MeshSize{:} = 1;\n"
                             "Extrude{0, 0, 1}{Surface{1}; Layers{1}; Recombine;}\n";
  // Gmsh 4.13 aborts when it generates cubic prisms.
  const int prism_order = GMSH_API_VERSION_MINOR <= 8 ? 3 : 2;
  for (const auto &[geometry, n_parts] : std::vector<std::pair<std::string, int>>{
           {tagged, 1},
           {tagged, 3},
           {tagged + "Mesh.PartitionCreateGhostCells = 1;", 3},
           {tagged + "Mesh.SaveAll = 1; Mesh.SaveParametric = 1;", 1},
           {tagged + "Mesh.ElementOrder = 2; Mesh.FirstNodeTag = 1000;", 1},
           {tagged + "Mesh.ElementOrder = 4;", 1},
           {tagged + bricks + "Mesh.ElementOrder = 3; Mesh.SecondOrderIncomplete = 1;", 2},
           {concat(prisms, "Mesh.ElementOrder = ", prism_order, ";"), 1}})
    for (const double version : {2.2, 4.1})
      for (const bool binary : {false, true}) {
        SCOPED_TRACE(concat(geometry, n_parts, " parts, ", version, binary ? " binary" : " text"));
        expect_same_as_gmsh(generate(geometry, version, binary, n_parts), version < 3);
      }
}

TEST_F(GeneratedMeshes, TheParserKnowsTheTypesOfGmsh) {
  gmsh::initialize(0, nullptr, false);
  gmsh::option::setNumber("General.Terminal", 0);
  for (const std::string shape :
       {"Point", "Line", "Triangle", "Quadrangle", "Tetrahedron", "Hexahedron", "Pyramid"})
    for (int order = 1; order < 10; ++order)
      for (const bool is_incomplete : {false, true}) {
        const int type = gmsh::model::mesh::getElementType(shape, order, is_incomplete);
        std::string name, element = concat("1 ", type, " 0");
        int dimension = 0, degree = 0, n_nodes = 0, n_corners = 0;
        std::vector<double> unused;
        gmsh::model::mesh::getElementProperties(type, name, dimension, degree, n_nodes, unused, n_corners);
        for (int node = 0; node < n_nodes; ++node)
          element += " 1";
        const auto blocks =
            mesh_file::read_gmsh_file(
                folder.write("type.msh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Elements\n1\n" + element +
                                             "\n$EndElements\n"))
                .blocks;
        EXPECT_EQ(blocks.size(), dimension < 2 ? 0U : 1U) << name;
        for (const mesh_file::ElementBlock &block : blocks) {
          EXPECT_THAT(name, testing::StartsWith(block.type_name));
          EXPECT_EQ(std::pair(block.dimension, block.n_corners), std::pair(dimension, n_corners)) << name;
        }
      }
  gmsh::finalize();
}

TEST_F(GeneratedMeshes, PartitionsAndMapCoordinatesChangeNothing) {
  const std::string moved = boxes + "Translate{5e5, 4e6, 800}{Volume{:};} Coherence;\n" + groups;
  for (const double version : {2.2, 4.1}) {
    for (const std::string ghosts : {"0;", "1;"}) {
      const MeshFile mesh =
          read(generate(concat(moved, "Mesh.PartitionCreateGhostCells = ", ghosts), version, false, 3));
      EXPECT_THAT(volumes_by_material(mesh), near({12, 24}));
      EXPECT_THAT(areas(mesh), near({12, 12, 42}));
    }
    generate(moved + "Mesh.PartitionSplitMeshFiles = 1;", version, false, 2);
    EXPECT_THAT(refused(folder.path() / "ground_2.msh"), HasSubstr("only one partition"));
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(GeneratedMeshes, NamedSurfacesOverrideTheGeometry) {
  const std::string tags =
      "Physical Surface(\"Surface\") = Surface In BoundingBox{-.1, -.1, -3.1, .1, 3.1, .1};\n"
      "Physical Surface(\"base\") = Surface In BoundingBox{-.1, -.1, -1.1, 4.1, 3.1, -.9};\n"
      "Physical Surface(\"other\") = Surface{:};\n";
  for (const double version : {2.2, 4.1}) {
    EXPECT_THAT(areas(read(generate(layers + tags, version))), near({21, 12, 33}));
    EXPECT_THAT(areas(read(generate(layers + tags + bricks, version))), near({21, 12, 33}));
    EXPECT_THAT(refused(generate(layers + tags + "Physical Surface(\"side\") = Surface{:};", version)),
                HasSubstr("is in two of the physical surfaces"));
  }
}

TEST_F(GeneratedMeshes, VolumesMustMatchTheLayers) {
  for (const double version : {2.2, 4.1}) {
    names = {"soft clay", "rock"};
    EXPECT_THAT(refused(generate(layers + "Physical Volume(\"rock\") += {1};", version)),
                AllOf(HasSubstr("is in two physical volumes"), HasSubstr("'rock'")));
    EXPECT_THAT(volumes_by_material(read(generate(boxes + "Coherence;", version))), near({36}));
    names = {"7", "sand", "rock"};
    EXPECT_THAT(refused(folder.path() / "ground.msh"), HasSubstr("has no physical volumes"));
    warnings.clear();
    EXPECT_THAT(
        volumes_by_material(read(generate(boxes + "Coherence; Physical Volume(7) = {1, 2};", version))),
        near({36}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("no physical volume is named 'sand'")));
  }
  EXPECT_THAT(refused(generate(boxes + "Coherence; Physical Volume(7) = {1}; Mesh.SaveAll = 1;")),
              HasSubstr("is in no physical volume"));
  EXPECT_THAT(refused(generate(layers)),
              HasSubstr("The mesh has 'Soft_Clay', 'rock'; the table has '7', 'sand', 'rock'"));
  names = {"soft clay", "Rock", "rock"};
  EXPECT_THAT(refused(generate(layers)), HasSubstr("'rock' matches several rows"));
}

TEST_F(GeneratedMeshes, VolumesThatAreNotJoinedAreRefused) {
  const std::string block = "Box(2) = {0, 0, -3, 4, 3, 3};\n";
  for (const std::string &geometry :
       {boxes + groups, boxes + groups + bricks, boxes + groups + "MeshSize{PointsOf{Volume{1};}} = 0.7;",
        "Box(1) = {1, 1, -2, 1, 1, 1};" + block + groups,
        "Box(1) = {1.1, 1.2, 0, 0.3, 0.3, 1};" + block + groups + bricks})
    EXPECT_THAT(refused(generate(geometry)), HasSubstr("Coherence")) << geometry;
  read(generate("Box(1) = {0, 0, 0.1, 4, 3, 1};" + block + groups));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("in pieces")));
}

TEST_F(GeneratedMeshes, DoubtfulShapesGiveWarnings) {
  const auto doubts = [&](const std::string &geometry) {
    warnings.clear();
    read(generate(geometry));
    return warnings;
  };
  // The sagitta of a 30 degree arc of radius 10 is 10 (1 - cos 15) = 0.341.
  EXPECT_THAT(doubts("Cylinder(1) = {0, 0, -3, 0, 0, 3, 10, Pi / 3}; Transfinite Curve{:} = 3;\n"
                     "Transfinite Surface{1}; Mesh.ElementOrder = 2;"),
              ElementsAre(HasSubstr("straightened, by up to 0.341 m")));
  EXPECT_THAT(doubts(boxes + "Rotate{{1, 0, 0}, {0, 0, 0}, -Pi / 2}{Volume{:};} Coherence;" + groups),
              ElementsAre(HasSubstr("as if y were up")));
  EXPECT_THAT(doubts(boxes + "Rotate{{1, 0, 0}, {0, 0, 0}, 0.1}{Volume{:};} Coherence;" + groups),
              ElementsAre(HasSubstr("has no base")));
  EXPECT_THAT(doubts("Box(1) = {0, 0, -3, 4, 3, 3}; Wedge(2) = {0, 0, 0, 3, 0.1, 3}; Rotate{{1, 0, 0}, {0, "
                     "0, 0}, Pi / 2}{Volume{2};}\n"
                     "Translate{0, 3, -3}{Volume{2};} BooleanDifference(3) = {Volume{1}; Delete;}{Volume{2}; "
                     "Delete;};\n"),
              ElementsAre(HasSubstr("above the lowest plane")));
  EXPECT_THAT(doubts(boxes + "Rotate{{0, 0, 1}, {0, 0, 0}, 0.4}{Volume{:};} Coherence;" + groups), IsEmpty());
  const std::string pit = "Box(1) = {0, 0, -3, 4, 3, 3}; Box(2) = {1, 1, -1, 1, 1, 1};\n"
                          "BooleanDifference(3) = {Volume{1}; Delete;}{Volume{2}; Delete;};\n";
  EXPECT_THAT(doubts(pit), ElementsAre(HasSubstr("lies within its outline")));
  EXPECT_THAT(doubts(pit + "Physical Volume(\"soft clay\") = {3};\nPhysical Surface(\"surface\") = "
                           "Surface In BoundingBox{.9, .9, -1.1, 2.1, 2.1, .1};"),
              IsEmpty());
}

TEST_F(GeneratedMeshes, AWrongAxisOrUnitOrLostGroupsAreNamed) {
  const std::string mirrored = boxes + "Dilate{{0, 0, 0}, {1, 1, -1}}{Volume{:};} Coherence;" + groups;
  for (const double version : {2.2, 4.1})
    for (const auto &[geometry, warning] : std::vector<std::pair<std::string, std::string>>{
             {mirrored, "looks upside down"},
             {layers + "Mesh.ScalingFactor = 0.01;", "If they are km"},
             {boxes + "Coherence;", "all cells become 'soft clay'"}}) {
      warnings.clear();
      read(generate(geometry, version));
      EXPECT_THAT(warnings, ElementsAre(HasSubstr(warning)));
    }
  EXPECT_THAT(refused(generate(
                  mirrored + "Physical Surface(\"base\") = Surface In BoundingBox{-1, -1, 2.9, 5, 4, 3.1};")),
              HasSubstr("'base' faces up"));
}

TEST_F(GeneratedMeshes, DamagedFilesAreRefusedOrRead) {
  std::mt19937 random(4);
  for (const double version : {2.2, 4.1})
    for (const bool binary : {false, true}) {
      const std::string whole = read_file(generate(layers, version, binary));
      for (int trial = 0; trial < 15; ++trial) {
        const std::string start = whole.substr(0, random() % (whole.size() - 13));
        EXPECT_THAT(refused(folder.write("cut.msh", start)), HasSubstr("cut.msh"));
        std::string damaged = whole;
        for (int byte = 0; byte < 3; ++byte)
          damaged[random() % damaged.size()] = binary ? random() : '0' + random() % 10;
        EXPECT_NO_THROW(refused(folder.write("damaged.msh", damaged)));
        EXPECT_NO_THROW(refused(folder.write("joined.msh", start + "\n$EndElements\n")));
      }
    }
}

TEST(RealMeshes, HaveTheirStatedCellsAndVolumes) {
  const std::filesystem::path shared = JIBAN_SHARED;
  if (!std::filesystem::exists(shared / "data/meshes"))
    GTEST_SKIP() << "The real meshes are absent.";
  Warnings warnings;
  const auto read = [&](const char *file, const char *name) {
    return read_mesh_file(shared / file, {name, "rock"}, warnings);
  };

  for (const char *const file :
       {"data/meshes/pylith_faults_tet4_v41_binary.msh", "data/meshes/specfem_box_hex8_v22.msh",
        "data/meshes/soil_column_tet10_v22.msh"})
    expect_same_as_gmsh(shared / file, std::string_view(file).find("v22") != std::string_view::npos);

  const MeshFile faults = read("data/meshes/pylith_faults_tet4_v41_binary.msh", "material-id:1");
  EXPECT_EQ(faults.n_cells(), 17'684U);
  EXPECT_THAT(volumes_by_material(faults), ElementsAre(DoubleNear(1.92e14, 1e4)));

  const MeshFile box = read("data/meshes/specfem_box_hex8_v22.msh", "vol1");
  EXPECT_EQ(box.n_cells(), 320U);
  EXPECT_EQ(box.vertices_per_cell, 8U);

  const MeshFile basin = read("cases/basin/ground.msh", "fill");
  const std::vector<double> volumes = volumes_by_material(basin);
  EXPECT_NEAR(volumes.at(0) + volumes.at(1), 70 * 60 * 20, 1e-6);
  EXPECT_THAT(areas(basin), near({70 * 60, 70 * 60, 2 * (70 + 60) * 20}));
  EXPECT_THAT(warnings, IsEmpty());

  const MeshFile column = read("data/meshes/soil_column_tet10_v22.msh", "solid");
  EXPECT_EQ(column.n_cells(), 480U);
  EXPECT_THAT(volumes_by_material(column), near({10}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("as if y were up")));
}

TEST(RealMeshes, TheExampleIsLargeAndGraded) {
  Warnings warnings;
  const MeshFile mesh =
      read_mesh_file(JIBAN_EXAMPLES "/structure_in_soil.msh", {"concrete", "soil", "rock"}, warnings);
  EXPECT_THAT(warnings, IsEmpty());
  const double outside = 14 * 20 * 7, air = 12.4 * 18.4 * 5.4 - 3 * 0.5 * 5.4;
  EXPECT_THAT(volumes_by_material(mesh), near({outside - air, 8000 * 20 - outside, 8000 * 30}));
  EXPECT_NEAR(areas(mesh)[2], 2 * (100 + 80) * 50, 1e-6);

  // The nodes of ten-node tetrahedra are the pairs of a cell's vertices, equal ones included.
  std::set<std::pair<unsigned int, unsigned int>> nodes;
  std::set<double> sizes;
  for (std::size_t cell = 0; cell < mesh.n_cells(); ++cell) {
    sizes.insert(std::cbrt(mesh.volume(cell)));
    for (unsigned int a = 0; a < 4; ++a)
      for (unsigned int b = 0; b <= a; ++b)
        nodes.insert(std::minmax(mesh.cells[4 * cell + a], mesh.cells[4 * cell + b]));
  }
  EXPECT_GE(3 * nodes.size(), 300'000U);
  EXPECT_GE(*sizes.rbegin() / *sizes.begin(), 30);
}

} // namespace
} // namespace jiban
