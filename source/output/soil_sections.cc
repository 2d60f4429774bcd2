#include "output/soil_sections.h"

#include "output/cell_fields.h"
#include "output/strain_output.h"

#include <jiban/parallel/collective.h>

#include <deal.II/dofs/dof_accessor.h>

#include <numeric>

namespace jiban {

namespace {

/// Of a point's strain, with a share of its static one.
double shear_strain_at(const TensorBlock &strain, const Prestress &prestress, const double static_share,
                       const unsigned int p) {
  std::array<double, 6> own;
  for (unsigned int c = 0; c < 6; ++c)
    own[c] = strain[c][p] + static_share * prestress.strain[c][p];
  return shear_strain(own.data());
}

} // namespace

SoilSections::SoilSections(const Ground &ground, const Space &space, const MaterialPoints &points)
    : ground(ground), space(space), points(points), peaks(points.n_blocks()) {}

template <typename Visit>
void SoilSections::for_each_point(const Visit &visit) const {
  for (std::size_t block = 0; block < peaks.size(); ++block)
    for (unsigned int p = 0; p < points_per_block; ++p)
      if (const auto place = points.place(block, p))
        visit(*place, block, p);
}

void SoilSections::record(const Vector<double> &displacement) {
  points.read(displacement, [&](const std::size_t block, const TensorBlock &strain) {
    const Prestress &prestress = prestresses[block];
    for (unsigned int k = 0; k < 2; ++k) {
#pragma omp simd
      for (unsigned int p = 0; p < points_per_block; ++p) {
        const float now = shear_strain_at(strain, prestress, k, p) / (k == 0 ? 1 : prestress.scale[p]),
                    before = peaks[block][k][p];
        peaks[block][k][p] = now > before ? now : before;
      }
    }
  });
}

void SoilSections::serialize(Archive &archive) {
  std::map<unsigned int, std::map<std::array<unsigned int, 2>, std::array<std::size_t, 2>>> by_cell;
  for_each_point([&](const MaterialPoints::Place &place, const std::size_t block, const unsigned int p) {
    by_cell[place.cell][{points.material(block), place.point}] = {block, p};
  });
  std::vector<unsigned int> cells;
  cells.reserve(by_cell.size());
  for (const auto &[cell, own] : by_cell)
    cells.push_back(cell);
  archive.cells("peaks of soil", cells, [&](const unsigned int k, ArchiveRecord &record) {
    for (const auto &[key, where] : by_cell[cells[k]])
      record(peaks[where[0]][0][where[1]], peaks[where[0]][1][where[1]]);
  });
}

void SoilSections::write(const ResultsFolder &folder, const Vector<double> &displacement,
                         const std::array<double, 2> &origin) const {
  dealii::AlignedVector<TensorBlock> last(peaks.size());
  points.read(displacement,
              [&](const std::size_t block, const TensorBlock &strain) { last[block] = strain; });
  const std::vector<Layer> &soils = ground.profile.layers;
  std::vector<ModulusCurve> curves;
  curves.reserve(soils.size());
  for (const Layer &soil : soils)
    curves.push_back(modulus_curve(soil));

  const std::vector<float> unknown(space.cells().size(), NAN);
  CellFields::Named own = {{"peak_strain", unknown},
                           {"residual_strain", unknown},
                           {"static_strength_used", unknown},
                           {"peak_strength_used", unknown}};
  std::array<double, 2> along_axes{};
  for_each_point([&](const MaterialPoints::Place &place, const std::size_t block, const unsigned int p) {
    const unsigned int layer = points.material(block);
    const auto used = [&](const double strain) {
      return soils[layer].shear_modulus() * curves[layer](strain + 1e-12) * strain /
             soils[layer].shear_strength().value_or(NAN);
    };
    const Prestress &prestress = prestresses[block];
    const std::array<double, 4> values = {peaks[block][0][p], shear_strain_at(last[block], prestress, 0, p),
                                          used(shear_strain_at({}, prestress, 1, p) / prestress.scale[p]),
                                          used(peaks[block][1][p])};
    for (unsigned int k = 0; k < values.size(); ++k)
      own[k].second[place.cell] = std::fmax(own[k].second[place.cell], values[k]);
    for (unsigned int axis = 0; axis < 2; ++axis)
      along_axes[axis] += std::pow(last[block][axis][p], 2) + std::pow(last[block][5 - axis][p], 2);
  });
  MPI_Allreduce(MPI_IN_PLACE, along_axes.data(), 2, MPI_DOUBLE, MPI_SUM, space.communicator());

  std::vector<unsigned int> cells(space.cells().size());
  std::iota(cells.begin(), cells.end(), 0);
  std::vector<std::int32_t> layers;
  for (const Space::Cell &cell : space.cells())
    layers.push_back(soils[cell->material_id()].row);
  const CellFields all(space, cells, layers, std::move(own), origin);
  on_first_rank(space.communicator(), [&] {
    const std::vector<float> &strains = all.values[1].second;
    const auto most = std::max_element(strains.begin(), strains.end(), [](const float a, const float b) {
      return std::fmax(a, 0) < std::fmax(b, 0);
    });
    const std::array<bool, 2> uniform = ground.plan->uniform;
    const unsigned int along = uniform[0] != uniform[1]        ? (uniform[0] ? 1 : 0)
                               : along_axes[1] > along_axes[0] ? 1
                                                               : 0;
    folder.write(file_names()[0], [&](std::ostream &out) { all.write_grid(out); });
    folder.write(file_names()[1],
                 [&](std::ostream &out) { all.write_section(out, most - strains.begin(), along); });
  });
}

} // namespace jiban
