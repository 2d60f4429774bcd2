// Files of a few cells, with faults that Gmsh's meshers do not make.

#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/base/text.h>
#include <jiban/mesh_file/mesh_file.h>

#include <gmock/gmock.h>

#include <clocale>
#include <random>

namespace jiban {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Lines = std::vector<std::string>;

/// Format 2.2. An element is its type, the number of tags, the tags and the nodes. They count from 101.
std::string msh(const Lines &nodes, const Lines &elements) {
  std::string text = concat("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n", nodes.size(), "\n");
  for (std::size_t i = 0; i < nodes.size(); ++i)
    text += concat(i + 1, " ", nodes[i], "\n");
  text += concat("$EndNodes\n$Elements\n", elements.size(), "\n");
  for (std::size_t i = 0; i < elements.size(); ++i)
    text += concat(i + 101, " ", elements[i], "\n");
  return text + "$EndElements\n";
}

class HandwrittenMeshes : public testing::Test {
protected:
  MeshFile read(const std::string &text, const std::string &name = "m.msh") {
    return read_mesh_file(folder.write(name, text), {"1", "2"}, warnings);
  }

  // The unit cube in Gmsh's order, and points below and just above its lower face.
  const Lines nodes{"0 0 0", "1 0 0", "1 1 0", "0 1 0",  "0 0 1",
                    "1 0 1", "1 1 1", "0 1 1", "0 0 -1", "0.3 0.3 0.0001"};
  const std::string tetrahedron = "4 2 1 1 1 2 4 5", hexahedron = "5 2 1 1 1 2 3 4 5 6 7 8";
  ScratchFolder folder;
  Warnings warnings;
};

TEST_F(HandwrittenMeshes, HexahedraAreLexicographicAlsoIfMirrored) {
  EXPECT_THAT(read(msh(nodes, {hexahedron})).cells, ElementsAre(0, 1, 3, 2, 4, 5, 7, 6));
  EXPECT_THAT(read(msh(nodes, {"5 2 1 1 1 4 3 2 5 8 7 6"})).cells, ElementsAre(0, 1, 3, 2, 4, 5, 7, 6));
}

TEST_F(HandwrittenMeshes, AWarpedTopGivesTheMeanHeight) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 10; ++trial) {
    Lines warped = nodes;
    double mean = 0;
    for (int v = 4; v < 8; ++v) {
      const double height = 0.25 * static_cast<double>(1 + random() % 12);
      warped[v] = concat(nodes[v].substr(0, 4), height);
      mean += height / 4;
    }
    EXPECT_NEAR(read(msh(warped, {hexahedron})).volume(0), mean, 1e-13);
  }
}

TEST_F(HandwrittenMeshes, ConvertedFilesKeepTheirMaterials) {
  // Both cells are in one entity, the second is mirrored, and the lines end as on Windows.
  std::string text;
  for (const char c : msh(nodes, {"4 2 1 0 1 2 4 5", "4 2 2 0 1 2 4 9"}))
    text += c == '\n' ? "\r\n" : std::string(1, c);
  const MeshFile mesh = read(text);
  EXPECT_THAT(mesh.materials, ElementsAre(0, 1));
  EXPECT_EQ(mesh.vertices.size(), 5U);
  EXPECT_EQ(mesh.boundary.size(), 6U);
  EXPECT_DOUBLE_EQ(mesh.volume(0), 1. / 6);
  EXPECT_DOUBLE_EQ(mesh.volume(1), 1. / 6);
}

TEST_F(HandwrittenMeshes, CellsThatLostTheirGroupsAndDegreesGiveWarnings) {
  read(msh(nodes, {"5 2 0 0 1 2 3 4 5 6 7 8"}));
  read(msh({"139 35 0", "139.01 35 0", "139 35.01 0", "139 35 3"}, {"4 2 1 1 1 2 3 4"}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("all cells become '1'"), HasSubstr("If x and y are degrees")));
}

TEST_F(HandwrittenMeshes, BadCellsAreNamed) {
  for (const auto &bad : std::vector<std::pair<Lines, std::string>>{
           {{"4 2 1 1 1 2 3 4"}, "m.msh: element 101 near (0.5, 0.5, 0) is flat"},
           {{"4 2 1 1 1 1 1 1"}, "is flat"},
           {{"5 2 1 1 1 2 3 3 5 6 7 7"}, "is flat at a corner"},
           {{"5 2 1 1 1 2 4 3 5 6 8 7"}, "element 101 near (0.5, 0.5, 0.5) is tangled"},
           {{tetrahedron, "4 2 1 1 1 4 2 7"}, "overlaps its neighbour, element 102"},
           {{tetrahedron, "4 2 1 1 1 4 2 9", "4 2 1 1 1 2 4 7"}, "both element 102 and element 103"},
           {{tetrahedron, tetrahedron}, "is repeated as element 102"},
           {{tetrahedron, "4 2 0 1 1 4 2 9"}, "element 102 near (0, 0, 0) is in no physical volume"},
           {{tetrahedron, hexahedron}, "mixes tetrahedra and hexahedra"},
           {{"6 2 1 1 1 2 4 5 6 8"}, "element 101 near (0, 0, 0) is a 'Prism 6'"},
           {{"2 2 1 1 1 2 3"}, "no volume cells"},
           {{"4 2 1 1 1 2 4 77"}, "uses node 77, which is missing"},
           {{"999 2 1 1 1 2 4 5"}, "m.msh, line 19: elements of type 999 are unknown"}})
    EXPECT_THAT(refusal([&] { read(msh(nodes, bad.first)); }), HasSubstr(bad.second));
  EXPECT_THAT(refusal([&] {
                read(msh({"0 0 0", "1 0 0", "0 1 0", "0 0 nan"}, {"4 2 1 1 1 2 3 4"}));
              }),
              HasSubstr("node 4 is at"));
}

TEST_F(HandwrittenMeshes, SliversGiveAWarning) {
  read(msh(nodes, {"4 2 1 1 1 2 4 10"}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("element 101 near (0.325, 0.325, 0), 14142 times as long")));
}

TEST_F(HandwrittenMeshes, OtherFilesAreRefused) {
  const std::string good = msh(nodes, {tetrahedron});
  for (const auto &bad : std::vector<std::pair<std::string, std::string>>{
           {"", "not a Gmsh mesh"},
           {"\uFEFF" + good, "byte-order mark"},
           {"$MeshFormat\n4 0 8\n$EndMeshFormat\n", "format '4' is not supported"},
           {good.substr(0, good.size() - 14), "cut short"},
           {"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n2000000000\n1 0 0 0\n$EndNodes\n", "damaged"}})
    EXPECT_THAT(refusal([&] { read(bad.first); }), HasSubstr(bad.second));

  const auto refused = [&](const std::filesystem::path &file) {
    return refusal([&] { read_mesh_file(file, {"1", "2"}, warnings); });
  };
  EXPECT_THAT(refused(folder.path()), HasSubstr("is a folder"));
  EXPECT_THAT(refused(folder.path() / "none.msh"), HasSubstr("cannot open"));
  std::filesystem::resize_file(folder.write("large.msh", good), (1U << 30U) + 1);
  EXPECT_THAT(refused(folder.path() / "large.msh"), HasSubstr("limit of 1024 MiB"));
}

TEST_F(HandwrittenMeshes, OtherWritersMayAddSignsCommentsAndSections) {
  Lines signs = nodes;
  signs[1] = "+1.0E+00 -0. .0";
  const MeshFile mesh = read(msh(signs, {tetrahedron, "4 2 1 -1 1 4 2 9"}) +
                             "a remark\n$Comments\n$Nodes\n$EndNodes\n$EndComments\n");
  EXPECT_EQ(mesh.n_cells(), 1U);
  EXPECT_DOUBLE_EQ(mesh.volume(0), 1. / 6);
}

TEST_F(HandwrittenMeshes, BinaryFilesMayHaveEitherByteOrder) {
  for (const bool is_reversed : {false, true}) {
    const auto raw = [&](auto... values) {
      const auto one = [&](auto value) {
        const std::string bytes(reinterpret_cast<const char *>(&value), sizeof(value));
        return is_reversed ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
      };
      return (one(values) + ...);
    };
    const MeshFile mesh =
        read("$MeshFormat\n2.2 1 8\n" + raw(1) + "\n$EndMeshFormat\n$Nodes\n5\n" +
             raw(10, 0., 0., 0., 2, 2., 0., 0., 3, 0., 3., 0., 4, 0., 0., 1., 5, 0., 0., -2.) +
             "\n$EndNodes\n$Elements\n2\n" + raw(4, 2, 1, 1, 1, 10, 2, 3, 4, 2, 2, 10, 2, 3, 5) +
             "\n$EndElements\n");
    EXPECT_THAT(mesh.materials, ElementsAre(0, 1));
    EXPECT_DOUBLE_EQ(mesh.volume(1), 2);
  }
}

TEST_F(HandwrittenMeshes, DamageIsNamedWithItsLine) {
  const auto changed = [&](const std::string &from, const std::string &to) {
    std::string text = msh(nodes, {tetrahedron});
    return refusal([&] { read(text.replace(text.find(from), from.size(), to)); });
  };
  EXPECT_THAT(changed("2 1 0 0", "2 1,5 0 0"), HasSubstr("m.msh, line 7: a number is missing or malformed"));
  EXPECT_THAT(changed("$Nodes\n10", "$Nodes\n9"), HasSubstr("the end of '$Nodes' is missing"));
  EXPECT_THAT(changed("$Nodes\n10", "$Nodes\n18446744073709551615"),
              HasSubstr("line 16: a number is missing"));
  EXPECT_THAT(changed("101 4 2", "101 4 -1"), HasSubstr("a number is missing"));
  EXPECT_THAT(changed("$Elements", "$Other"), HasSubstr("the end of '$Other' is missing"));
  EXPECT_THAT(changed("3 1 1 0", "2 1 1 0"), HasSubstr("two nodes have the number 2"));
}

TEST_F(HandwrittenMeshes, NamesAreNotCopiedBeyondWhatTheSizeJustifies) {
  std::string text =
      concat("$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$PhysicalNames\n1\n3 1 \"", std::string(100'000, 'a'),
             "\"\n$EndPhysicalNames\n$Entities\n0 0 0 1\n1 0 0 0 1 1 1 100000");
  for (int group = 0; group < 100'000; ++group)
    text += " 1";
  text += " 0\n$EndEntities\n$Elements\n1 1 1 1\n3 1 4 1\n1 1 2 3 4\n$EndElements\n";
  EXPECT_THAT(refusal([&] { read(text); }), HasSubstr("too many physical groups"));
}

TEST_F(HandwrittenMeshes, NoScriptRuns) {
  const std::filesystem::path trace = folder.path() / "trace";
  const std::string script = concat("Printf(\"ran\") > ", trace, ";\n");
  EXPECT_THAT(refusal([&] { read(script); }), HasSubstr("not a Gmsh mesh"));
  folder.write("m.msh.opt", script);
  for (const char *const name : {"m.msh", "m.geo", "m.stl", "m"})
    EXPECT_EQ(read(msh(nodes, {tetrahedron}), name).n_cells(), 1U);
  EXPECT_FALSE(std::filesystem::exists(trace));
}

TEST_F(HandwrittenMeshes, TheProcessIsLeftAsItWas) {
  std::setlocale(LC_ALL, "C");
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  read(msh(nodes, {tetrahedron}));
  refusal([&] { read(msh(nodes, {"4 2 1 1 1 2 4 77"})); });
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_STREQ(std::setlocale(LC_ALL, nullptr), "C");
}

TEST_F(HandwrittenMeshes, CellsTooSmallToComputeWithAreRefused) {
  EXPECT_THAT(refusal([&] {
                read(msh({"0 0 0", "1e-40 0 0", "0 1e-40 0", "0 0 1e-40"}, {"4 2 1 1 1 2 3 4"}));
              }),
              HasSubstr("element 101 near (0, 0, 0) has a volume of"));
}

TEST_F(HandwrittenMeshes, PolygonsAndPolyhedraAreRefused) {
  for (const char *element : {"35 2 1 1 4 1 2 4 5", "34 2 1 1 3 1 2 4"})
    EXPECT_THAT(refusal([&] { read(msh(nodes, {element})); }), HasSubstr("no fixed number of nodes"))
        << element;
}

} // namespace
} // namespace jiban
