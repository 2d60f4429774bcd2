#include "gpu/plain_stepper.h"

#include <algorithm>

namespace jiban::gpu {

namespace {

template <typename Array>
void add(Array &a, const double factor, const Array &b) {
  for (std::size_t i = 0; i < a.size(); ++i)
    a[i] += factor * b[i];
}

template <typename Array>
double inner(const Array &a, const Array &b, const std::size_t n) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < n; ++i)
    sum += a[i] * b[i];
  return sum;
}

/// In simple shear, this is the engineering strain.
double shear_strain(const Tensor &deviator) {
  return std::sqrt(2 * inner(deviator, deviator, 9));
}

constexpr Tensor identity = {1, 0, 0, 0, 1, 0, 0, 0, 1};

} // namespace

PlainStepper::PlainStepper(const device::Model &model)
    : model(model), n(model.masses.size()), mass(Assembly(model, {1, 0, 0}).whole()),
      damping(Assembly(model, {0, 1, 0}).whole()), peaks(model.soils.size()) {
  for (std::size_t c = 0; c < model.vertices.size(); ++c) {
    const device::Soil &soil = cells.emplace_back(model, c).soil;
    for (unsigned int q = 0; q < 4; ++q)
      points.push_back({{},
                        {},
                        {},
                        std::vector<Tensor>(soil.law ? soil.law->elements(q).size() : 0),
                        std::vector<Tensor>(soil.relaxation.n_mechanisms())});
  }
  state.fill(Values(n));
}

void PlainStepper::start(const FrameMotion &frame) {
  for (std::size_t i = 0; i < n; ++i)
    state[2][i] = state[3][i] = -frame[i % 3].acceleration;
}

void PlainStepper::prepare(const Scheme &new_scheme, const std::vector<device::Tangent> &tangents) {
  scheme = new_scheme;
  const SparseRows matrix = Assembly(model, scheme.weights()).whole();
  factor.assign(n, {});
  for (std::size_t i = 0; i < n; ++i) {
    Values &row = factor[i];
    row.resize(i + 1);
    for (int k = matrix.starts[i]; k < matrix.starts[i + 1] && std::size_t(matrix.columns[k]) <= i; ++k)
      row[matrix.columns[k]] = matrix.values[k];
    for (const device::Tangent &tangent : tangents)
      for (const Triplet &entry : tangent.matrix)
        for (const Triplet &left : tangent.restriction.terms)
          for (const Triplet &right : tangent.restriction.terms)
            if (left.column == i && right.column <= i && left.row == entry.row && right.row == entry.column)
              row[right.column] += left.value * entry.value * right.value;
    for (std::size_t j = 0; j < i; ++j)
      row[j] = (row[j] - inner(row, factor[j], j)) / factor[j][j];
    row[i] = std::sqrt(row[i] - inner(row, row, i));
  }
}

Values PlainStepper::solve(Values b) const {
  for (std::size_t i = 0; i < n; ++i)
    b[i] = (b[i] - inner(factor[i], b, i)) / factor[i][i];
  for (std::size_t i = n; i-- > 0;) {
    const double value = b[i] /= factor[i][i];
    for (std::size_t j = 0; j < i; ++j)
      b[j] -= factor[i][j] * value;
  }
  return b;
}

void PlainStepper::move_points(const Values &displacement) {
  trial_points = points;
  for (std::size_t p = 0; p < points.size(); ++p) {
    const PlainCell &cell = cells[p / 4];
    Tensor deviator{};
    for (unsigned int a = 0; a < cell.n_nodes; ++a)
      for (unsigned int i = 0; i < 3 && cell.nodes[a] != device::fixed; ++i)
        add(deviator, displacement[3 * cell.nodes[a] + i], cell.strain(p % 4, a, i));
    const double volumetric = inner(deviator, identity, 9);
    add(deviator, -volumetric / 3, identity);

    GaussPoint &point = trial_points[p];
    point.stress = {};
    double elastic_modulus = cell.soil.solid.mu;
    const auto &law = cell.soil.law;
    for (std::size_t e = 0; law && e < point.stretch.size(); ++e) {
      const auto [modulus, yield_strain] = law->elements(p % 4)[e];
      Tensor &stretch = point.stretch[e];
      add(stretch, 1, deviator);
      add(stretch, -1, point.deviator);
      if (const double length = shear_strain(stretch); length > yield_strain)
        add(stretch, yield_strain / length - 1, stretch);
      add(point.stress, 2 * modulus, stretch);
      elastic_modulus -= modulus;
    }
    add(point.stress, 2 * elastic_modulus, deviator);
    add(point.stress, cell.soil.solid.bulk_modulus() * volumetric, identity);
    point.deviator = deviator;
    relax(cell.soil.relaxation, points[p], point);
  }
}

// The trapezoidal rule on the memories at the two ends of the step.
void PlainStepper::relax(const Relaxation &relaxation, const GaussPoint &before, GaussPoint &point) const {
  const auto split = [](Tensor tensor, const double of_shear, const double of_bulk) {
    const double mean = inner(tensor, identity, 9) / 3;
    add(tensor, of_shear - 1, tensor);
    add(tensor, (of_bulk - of_shear) * mean, identity);
    return tensor;
  };
  const auto &[shear, bulk] = relaxation;
  point.relaxed = split(point.stress, shear.instant, bulk.instant);
  Tensor both = point.stress;
  add(both, 1, before.stress);
  for (std::size_t k = 0; k < point.memories.size(); ++k) {
    const double s = shear.rates[k] * scheme.step_size() / 2, b = bulk.rates[k] * scheme.step_size() / 2;
    point.memories[k] = split(before.memories[k], (1 - s) / (1 + s), (1 - b) / (1 + b));
    add(point.memories[k], 1, split(both, shear.weights[k] * s / (1 + s), bulk.weights[k] * b / (1 + b)));
    add(point.relaxed, -1, point.memories[k]);
  }
}

Values PlainStepper::forces() const {
  Values result(n);
  for (std::size_t p = 0; p < points.size(); ++p) {
    const PlainCell &cell = cells[p / 4];
    const Tensor &value = trial_points[p].relaxed;
    for (unsigned int a = 0; a < cell.n_nodes; ++a)
      for (unsigned int i = 0; i < 3 && cell.nodes[a] != device::fixed; ++i)
        result[3 * cell.nodes[a] + i] += cell.volume / 4 * inner(value, cell.strain(p % 4, a, i), 9);
  }
  return result;
}

bool PlainStepper::try_step(const Step &step) {
  Values load(n), increment(n);
  for (std::size_t i = 0; i < n; ++i)
    load[i] = -model.masses[i] * step.frame[i % 3].acceleration;
  for (const device::Attachment &attachment : attachments) {
    Values factors(attachment.restriction.n_rows);
    attachment.find_loads(step, factors);
    for (const auto &[row, column, value] : attachment.restriction.terms)
      load[column] += value * factors[row];
  }

  double goal = 0;
  for (unsigned int iteration = 0; iteration < 1000; ++iteration) {
    trial.fill(Values(n));
    for (std::size_t i = 0; i < n; ++i) {
      const auto [u, v, a, lagged] =
          scheme.advance({state[0][i], state[1][i], state[2][i], state[3][i]}, increment[i]);
      std::tie(trial[0][i], trial[1][i], trial[2][i], trial[3][i]) = std::tie(u, v, a, lagged);
    }
    move_points(trial[0]);
    Values residual = load;
    add(residual, -1, mass * trial[2]);
    add(residual, -1, damping * trial[1]);
    add(residual, -1, forces());
    for (const auto &[restriction, find_loads, responds, find_response] : attachments) {
      Values motion(restriction.n_rows), response(restriction.n_rows);
      for (const auto &[row, column, value] : restriction.terms)
        motion[row] += value * trial[0][column];
      if (responds())
        find_response(motion, response);
      for (const auto &[row, column, value] : restriction.terms)
        residual[column] += value * response[row];
    }
    const double size = std::sqrt(inner(residual, residual, n));
    goal = iteration == 0 ? 1e-11 * size : goal;
    if (size <= goal)
      return true;
    add(increment, 1, solve(residual));
  }
  return false;
}

void PlainStepper::commit() {
  for (std::size_t p = 0; p < points.size(); ++p)
    if (const device::Soil &soil = cells[p / 4].soil; soil.law || soil.relaxation.n_mechanisms() > 0) {
      double &peak = peaks[model.material_ids[p / 4]];
      peak = std::max(peak, shear_strain(trial_points[p].deviator));
    }
  points = trial_points;
  state = trial;
}

void PlainStepper::download(double *displacement, double *velocity, double *acceleration,
                            double *lagged) const {
  const std::array<double *, 4> targets = {displacement, velocity, acceleration, lagged};
  for (unsigned int k = 0; k < 4; ++k)
    std::copy(state[k].begin(), state[k].end(), targets[k]);
}

} // namespace jiban::gpu
