#include "operators/model_checks.h"

#include <jiban/parallel/collective.h>

#include <deal.II/grid/tria_accessor.h>
#include <deal.II/grid/tria_iterator.h>

#include <random>

namespace jiban {

namespace {

using Sample = LawBlock<double>;

/// Tries a law at some places of one material, with random values and gradients.
class LawTrial {
public:
  explicit LawTrial(const Law &law) : law(law), n(law.n_components()) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> unit(-1, 1);
    for (Sample &input : inputs)
      for (unsigned int k = 0; k < 4 * n; ++k)
        std::generate(row(input, k).begin(), row(input, k).end(), [&] { return unit(random); });
  }

  void run(const unsigned int material, const std::vector<dealii::Point<3>> &places) {
    for (Sample &input : inputs) {
      input.material = material;
      input.size = places.size();
      for (unsigned int k = 0; k < 3 * places.size(); ++k)
        input.positions[k % 3][k / 3] = places[k / 3][k % 3];
    }
    const auto refuse = [&](const bool is_faulty, const char *fault) {
      if (is_faulty)
        throw InputError(concat("In the material ", material, ", the law ", fault));
    };
    const Sample first = answer(1, 0), second = answer(0, 1);
    refuse(!std::isfinite(largest(first)), "gives numbers that are not finite.");
    if (!law.uses_position()) {
      Sample moved = inputs[0];
      moved.positions = {};
      law.probe(moved);
      refuse(!agree(moved, 1, first, 0, second), "depends on the position. Set its uses_position to true.");
    }
    for (const double size : {1e-6, 1., 1e6})
      refuse(!agree(answer(size, -2 * size), size, first, -2 * size, second),
             "is not linear. Give it to make_equation() and a Problem, which take any law.");
    for (const auto &[begin, end] : {std::pair(0U, n), {n, 4 * n}})
      for (unsigned int p = 0; p < places.size(); ++p) {
        double difference = 0, size = 0;
        for (unsigned int k = begin; k < end; ++k) {
          const double one = row(inputs[0], k)[p] * row(second, k)[p],
                       other = row(inputs[1], k)[p] * row(first, k)[p];
          difference += one - other;
          size += std::abs(one) + std::abs(other);
        }
        refuse(std::abs(difference) > tolerance * size,
               "is not symmetric. Give it to make_equation() and a Problem, which take any law.");
      }
  }

private:
  /// A law may compute in single precision.
  static constexpr double tolerance = 1e-5;

  /// The values, and then the gradients.
  template <typename Block>
  auto row(Block &block, const unsigned int k) const -> decltype(block.values[0]) {
    return k < n ? block.values[k] : block.gradients[k - n];
  }

  Sample answer(const double a, const double b) const {
    Sample block = inputs[0];
    for (unsigned int k = 0; k < 4 * n; ++k)
      for (unsigned int p = 0; p < block.size; ++p)
        row(block, k)[p] = a * row(block, k)[p] + b * row(inputs[1], k)[p];
    law.probe(block);
    return block;
  }

  double largest(const Sample &block, const unsigned int begin = 0, const unsigned int end = 12) const {
    double result = 0;
    for (unsigned int k = begin; k < std::min(end, 4 * n); ++k)
      for (unsigned int p = 0; p < block.size; ++p)
        result = std::isnan(row(block, k)[p]) ? HUGE_VAL : std::max(result, std::abs(row(block, k)[p]));
    return result;
  }

  /// Whether the block is a x + b y.
  bool agree(const Sample &block, const double a, const Sample &x, const double b, const Sample &y) const {
    for (const auto &[begin, end] : {std::pair(0U, n), {n, 4 * n}}) {
      const double allowed =
          tolerance * (std::abs(a) * largest(x, begin, end) + std::abs(b) * largest(y, begin, end));
      for (unsigned int k = begin; k < end; ++k)
        for (unsigned int p = 0; p < block.size; ++p)
          if (!(std::abs(row(block, k)[p] - a * row(x, k)[p] - b * row(y, k)[p]) <= allowed))
            return false;
    }
    return true;
  }

  const Law &law;
  unsigned int n;
  std::array<Sample, 2> inputs{};
};

} // namespace

void check_law(const Law &law, const dealii::Triangulation<3> &mesh) {
  collectively(mesh.get_communicator(), [&] {
    if (const auto *own = law.cell_materials()) {
      if (own->size() != mesh.n_active_cells())
        throw InputError(concat("The law has materials for ", own->size(), " cells, and the mesh has ",
                                mesh.n_active_cells(), ". Give it one for each active cell."));
      return;
    }
    const std::vector<Material> *solids = law.elastic_materials();
    LawTrial trial(law);
    std::map<unsigned int, std::vector<dealii::Point<3>>> waiting;
    for (const auto &cell : mesh.active_cell_iterators()) {
      const unsigned int material = cell->material_id();
      if (cell->is_locally_owned() && solids != nullptr && material >= solids->size())
        throw InputError(concat("The mesh has cells of the material id ", material, ", but the law has only ",
                                solids->size(), " material(s). Give it one for each id."));
      if (!cell->is_locally_owned() || solids != nullptr)
        continue;
      // A law need not hold on the very boundary of its cells.
      std::vector<dealii::Point<3>> &places = waiting[material];
      places.push_back(cell->center());
      places.push_back(0.1 * places.back() +
                       0.9 * cell->vertex(cell->active_cell_index() % cell->n_vertices()));
      if (places.size() == Sample::capacity)
        trial.run(material, std::exchange(places, {}));
    }
    for (const auto &[material, places] : waiting)
      trial.run(material, places);
  });
}

void check_boundary(const dealii::types::boundary_id id, const dealii::Triangulation<3> &mesh) {
  bool found = false;
  for (auto cell = mesh.begin_active(); cell != mesh.end() && !found; ++cell)
    for (const auto &face : cell->face_iterators())
      found = found || (cell->is_locally_owned() && face->at_boundary() && face->boundary_id() == id);
  if (dealii::Utilities::MPI::max(found ? 1 : 0, mesh.get_communicator()) == 0)
    throw InputError(concat("No face of the mesh has the boundary id ", id, "."));
}

void check_model(const Model &model, const Discretization &discretization,
                 const dealii::Triangulation<3> &mesh) {
  if (!model.law)
    throw InputError("A model needs a law.");
  check_law(*model.law, mesh);
  for (const dealii::types::boundary_id id : model.constraints.fixed)
    check_boundary(id, mesh);
  for (const auto &[id, components] : model.constraints.rollers)
    check_boundary(id, mesh);
  if (model.kernel && discretization.element == Element::tetrahedron)
    throw InputError("A kernel of a program's own needs hexahedra.");
}

} // namespace jiban
