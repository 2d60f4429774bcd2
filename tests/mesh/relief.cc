#include "mesh/tent_mesher.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/grid/tria_accessor.h>
#include <deal.II/grid/tria_iterator.h>

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace jiban {
namespace {

/// Rolling terrain over layers of which some follow it and some vanish, with any order of cell sizes.
Relief random_relief(std::mt19937 &random) {
  std::uniform_real_distribution<double> uniform(0, 1);
  const auto waves = [&](const double mean, const double height) {
    return [=, a = 0.15 * uniform(random), b = 0.15 * uniform(random),
            phase = 6 * uniform(random)](const double x, const double y) {
      return mean + height * std::sin(a * x + phase) * std::cos(b * y - phase);
    };
  };
  Relief relief{
      {40 + 40 * uniform(random), 40 + 40 * uniform(random)}, waves(100, 5 * uniform(random)), {}, 1};
  for (unsigned int l = 0, n = 1 + random() % 3; l < n; ++l) {
    relief.layers.push_back({2 * std::pow(4, uniform(random)), 1 + 5 * uniform(random)});
    if (random() % 3 > 0)
      relief.layers.back().underside = waves(98 - 4. * l, 6);
  }
  relief.layers.push_back({20, 0, [](double, double) { return 40.; }});
  relief.layers.push_back({20});
  return relief;
}

/// The largest angle between two faces, in degrees. It is what spoils gradients and the condition number.
double largest_dihedral_angle(const Tetrahedron &cell) {
  const auto corner = [&](const unsigned int v) {
    return dealii::Point<3>(cell.positions[v % 4][0], cell.positions[v % 4][1], cell.positions[v % 4][2]);
  };
  std::array<dealii::Tensor<1, 3>, 4> normals;
  for (unsigned int v = 0; v < 4; ++v) {
    normals[v] = dealii::cross_product_3d(corner(v + 2) - corner(v + 1), corner(v + 3) - corner(v + 1));
    normals[v] /= std::copysign(normals[v].norm(), normals[v] * (corner(v) - corner(v + 1)));
  }
  double largest = -1;
  for (unsigned int v = 0; v < 4; ++v)
    for (unsigned int w = 0; w < v; ++w)
      largest = std::max(largest, normals[v] * normals[w]);
  return std::acos(-largest) * 180 / M_PI;
}

TEST(TentMesher, RandomReliefsConformAndHaveNoSlivers) {
  std::mt19937 random(3);
  double worst = 0;
  for (unsigned int trial = 0; trial < 25; ++trial) {
    Warnings warnings;
    const Stratigraphy strata(random_relief(random), warnings);
    std::map<std::set<std::uint64_t>, std::pair<unsigned int, double>> faces;
    std::vector<double> volumes(strata.extents.size());
    TentMesher(strata).sweep([&](const Tetrahedron &cell) {
      ASSERT_GT(cell.volume(), 0);
      volumes[cell.layer] += cell.volume();
      worst = std::max(worst, largest_dihedral_angle(cell));
      for (unsigned int v = 0; v < 4; ++v) {
        const Position &a = cell.positions[v], &b = cell.positions[(v + 1) % 4],
                       &c = cell.positions[(v + 2) % 4];
        auto &[count, shadow] =
            faces[{cell.vertices[v], cell.vertices[(v + 1) % 4], cell.vertices[(v + 2) % 4]}];
        ++count;
        shadow = std::abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
      }
      // A vertex lies within the cell's layer, so no interface passes through the cell.
      for (const auto &[x, y, z] : cell.positions) {
        const std::vector<double> interfaces = strata.interfaces(x, y);
        ASSERT_LE(z, interfaces[cell.layer]);
        ASSERT_GE(z, interfaces[cell.layer + 1]);
      }
    });

    // Seen from above, the faces without a partner cover the ground twice: as surface and as base.
    const double area = strata.relief.size[0] * strata.relief.size[1];
    double outer = 0;
    for (const auto &[vertices, face] : faces) {
      ASSERT_LE(face.first, 2);
      outer += face.first == 1 ? face.second : 0;
    }
    EXPECT_NEAR(outer, 2 * area, 1e-7);
    for (std::size_t l = 0; l < volumes.size(); ++l)
      EXPECT_NEAR(volumes[l] / area, strata.extents[l].mean_thickness, 0.4) << "trial " << trial;
  }
  EXPECT_LT(worst, 160);
}

constexpr double volume_of_bowl = M_PI * 12 * 12 / (2 * 0.02);

/// A small bowl of slow soil in a large block of rock.
Relief small_basin(const double cell_size) {
  const auto bowl = [](const double x, const double y) {
    return -12 + 0.02 * (std::pow(x - 300, 2) + std::pow(y - 300, 2));
  };
  return {{1024, 1024}, {}, {{cell_size, 0, bowl}, {64, 0, [](double, double) { return -256.; }}, {64}}, 2};
}

TEST(TentMesher, CellsAreSmallOnlyAtTheSlowLayer) {
  Warnings warnings;
  const auto plan = plan_mesh(small_basin(2), {}, warnings);
  EXPECT_NEAR(plan->layers[0].size, 2, 1e-6);
  EXPECT_NEAR(plan->layers[1].size, 64, 1e-6);
  EXPECT_NEAR(plan->layers[0].volume / volume_of_bowl, 1, 0.01);
  // The rock alone would take 6144 cells, and the bowl's volume 8500.
  EXPECT_LT(plan->n_cells(), 40000);
}

TEST(ReliefPlan, TheDistributedMeshIsWhatThePlanSays) {
  std::mt19937 random(8);
  for (unsigned int trial = 0; trial < 6; ++trial) {
    const Element element = trial % 2 == 0 ? Element::tetrahedron : Element::hexahedron;
    Warnings warnings;
    Relief relief = random_relief(random);
    relief.mixes_layers = trial > 3;
    const auto plan = plan_mesh(relief, {element, 2}, warnings);
    const auto mesh = plan->make_mesh(MPI_COMM_WORLD);
    EXPECT_EQ(mesh->n_global_active_cells(), plan->n_cells());

    std::vector<double> volumes(plan->layers.size());
    double base = 0;
    for (const auto &cell : mesh->active_cell_iterators())
      if (cell->is_locally_owned()) {
        ASSERT_GT(cell->measure(), 0);
        volumes[cell->material_id()] += cell->measure();
        for (const auto &face : cell->face_iterators())
          base += face->at_boundary() && face->boundary_id() == boundary::base ? face->measure() : 0;
      }
    const double area = relief.size[0] * relief.size[1];
    EXPECT_NEAR(dealii::Utilities::MPI::sum(base, MPI_COMM_WORLD), area, 1e-7);
    if (element == Element::hexahedron && relief.mixes_layers)
      continue;
    for (std::size_t l = 0; l < volumes.size(); ++l)
      EXPECT_NEAR(dealii::Utilities::MPI::sum(volumes[l], MPI_COMM_WORLD) / area,
                  plan->layers[l].volume / area, element == Element::tetrahedron ? 1e-9 : 0.4);
  }
}

// Checkpoints hold the states of these cells.
TEST(ReliefPlan, HexahedraOfOneLayerEachHaveOneWidth) {
  Warnings warnings;
  EXPECT_EQ(plan_mesh(small_basin(8), {Element::hexahedron, 2}, warnings)->n_cells(), 128 * 128 * (2 + 4));
}

TEST(ReliefPlan, GradedHexahedraLeaveNoGapsAndKnowTheLayerAtEachPoint) {
  Relief basin = small_basin(4);
  basin.mixes_layers = true;
  Warnings warnings;
  const auto plan = plan_mesh(basin, {Element::hexahedron, 4}, warnings);
  // Cells of the soil's width would be 65,536 in each row.
  EXPECT_LT(plan->n_cells(), 20000);

  const dealii::QIterated<3> points(dealii::QMidpoint<1>(), 8);
  const auto mesh = plan->make_mesh(MPI_COMM_WORLD);
  double all = 0, soil = 0;
  for (const auto &cell : mesh->active_cell_iterators())
    if (cell->is_locally_owned()) {
      std::vector<unsigned int> layers = plan->layers_within(cell, points.get_points());
      layers.resize(points.size(), cell->material_id());
      all += cell->measure();
      soil += cell->measure() * std::count(layers.begin(), layers.end(), 0) / points.size();
    }
  EXPECT_NEAR(dealii::Utilities::MPI::sum(all, MPI_COMM_WORLD) / (1024. * 1024 * 256), 1, 1e-12);
  EXPECT_NEAR(dealii::Utilities::MPI::sum(soil, MPI_COMM_WORLD) / volume_of_bowl, 1, 0.03);
}

TEST(ReliefPlan, TheRanksShareTheCostOfTheCells) {
  const auto cost = [](const unsigned int layer, double) { return layer == 0 ? 30. : 1.; };
  for (const Element element : {Element::tetrahedron, Element::hexahedron}) {
    Warnings warnings;
    Relief basin = small_basin(4);
    basin.mixes_layers = true;
    const auto mesh = plan_mesh(basin, {element, 2}, warnings)->make_mesh(MPI_COMM_WORLD, cost);
    double own = 0;
    for (const auto &cell : mesh->active_cell_iterators())
      own += cell->is_locally_owned() ? cost(cell->material_id(), 0) : 0;
    const auto costs = dealii::Utilities::MPI::min_max_avg(own, MPI_COMM_WORLD);
    EXPECT_LT(costs.max, 1.05 * costs.avg);
  }
}

TEST(ReliefPlan, ACliffIsMeshedAndNamed) {
  const Relief cliff{{40, 20},      [](const double x, double) { return x < 17 ? 0. : 30.; },
                     {{2, 4}, {8}}, 1,
                     false,         {500, 900}};
  Warnings warnings;
  const auto plan = plan_mesh(cliff, {}, warnings);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_NE(warnings[0].find("east 517.0"), std::string::npos) << warnings[0];
  EXPECT_NEAR(plan->layers[0].volume, 40 * 20 * 4, 1e-6);
}

} // namespace
} // namespace jiban
