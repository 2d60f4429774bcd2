// The equilibrium of a building's floors in one direction at the end of a step. It is piecewise linear, so a
// tridiagonal solve is exact once every storey is on the right branch of its hysteresis. The branches of the
// last try are nearly always right, and Newton's method mends them otherwise.

#include <jiban/city/shear_building.h>

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

// Branches overlap by this share of the yield deformation, so that rounding cannot alternate between two.
constexpr double overlap = 1e-11;

// Newton's method can cycle when the step is long. With a line search it cannot, as the energy is convex.
constexpr int plain_iterations = 4;
constexpr int max_iterations = 1000;

} // namespace

double ShearBuilding::coupling(const Weights &weights, const unsigned int index, const Branch &branch) const {
  double tangent = 0;
  for (unsigned int e = 0; e < 2; ++e)
    tangent += branch.flow[e] == 0 ? elements_[e].share : 0;
  return stiffness_[index] * (weights.stiffness * tangent + weights.damping * beta_);
}

void ShearBuilding::factorise(const Weights &weights, Direction &direction) const {
  // What the floors below leave of a storey's coupling: the storey and those floors act in series.
  double support = coupling(weights, 0, direction.branches[0]);
  for (unsigned int i = 0; i < design_.storeys; ++i) {
    const double above = i + 1 < design_.storeys ? coupling(weights, i + 1, direction.branches[i + 1]) : 0;
    const double own = diagonal(weights) + support;
    Row &row = direction.rows[i];
    row.inverse_pivot = 1 / (own + above);
    row.multiplier = above * row.inverse_pivot;
    support = own * row.multiplier;
  }
  direction.factorised = true;
}

void ShearBuilding::set_loads(const unsigned int d, const Scheme &scheme) {
  Direction &direction = directions_[d];
  std::array<double, 2> inertia{};
  double velocity_below = 0;
  for (unsigned int i = 0; i < design_.storeys; ++i) {
    const Kinematics resting = scheme.advance(motion(d, i), 0);
    double shear = beta_ * (resting.velocity - velocity_below);
    double highest = std::numeric_limits<double>::infinity(), lowest = -highest;
    for (unsigned int e = 0; e < 2; ++e) {
      const auto [share, reach] = elements_[e];
      const double start = deformation(d, i, e);
      const int flow = direction.branches[i].flow[e];
      shear += share * (flow == 0 ? start : flow * reach);
      if (flow >= 0)
        lowest = std::max(lowest, reach * (flow > 0 ? 1 - overlap : -1 - overlap) - start);
      if (flow <= 0)
        highest = std::min(highest, reach * (flow < 0 ? -1 + overlap : 1 + overlap) - start);
    }
    shear *= stiffness_[i];

    Row &row = direction.rows[i];
    row.lowest = lowest;
    row.highest = highest;
    row.load = -resting.acceleration - alpha_ * resting.velocity - shear;
    if (i > 0)
      direction.rows[i - 1].load += shear;
    inertia[0] += resting.acceleration;
    inertia[1] += resting.acceleration * (i + 1) * storey_height_;
    velocity_below = resting.velocity;
  }
  direction.resting_inertia = inertia;
  direction.loaded = true;
}

/// Sets the increments for these accelerations of the base. Returns whether all storeys stay on their
/// branches.
bool ShearBuilding::solve(std::vector<Row> &rows, const double acceleration, const double tilt) const {
  const double per_storey = tilt * storey_height_;
  double eliminated = 0, multiplier = 0, floor = 0;
  for (Row &row : rows) {
    floor += 1;
    eliminated = (row.load - acceleration - floor * per_storey) + multiplier * eliminated;
    multiplier = row.multiplier;
    row.increment = eliminated * row.inverse_pivot;
  }

  bool leaves = false;
  double above = rows.back().increment;
  for (std::size_t i = rows.size(); i-- > 0;) {
    double below = 0;
    if (i > 0) {
      below = rows[i - 1].increment + rows[i - 1].multiplier * above;
      rows[i - 1].increment = below;
    }
    leaves |= above - below < rows[i].lowest;
    leaves |= above - below > rows[i].highest;
    above = below;
  }
  return !leaves;
}

/// Moves the increments back towards where the rows were linearised, to the least energy on that line.
void ShearBuilding::search_line(const unsigned int d, const Weights &weights) {
  std::vector<Row> &rows = directions_[d].rows;
  const std::vector<Branch> &branches = directions_[d].branches;

  // The linearised forces balance at t = 1, so the slope needs only their matrix and the storeys' departures.
  const auto energy_slope = [&](const double t) {
    double slope = 0, start_below = 0, step_below = 0;
    for (unsigned int i = 0; i < design_.storeys; ++i) {
      const double step = rows[i].increment - branches[i].increment;
      const double storey_step = step - step_below;
      slope += (t - 1) * (diagonal(weights) * step * step +
                          coupling(weights, i, branches[i]) * storey_step * storey_step);
      for (unsigned int e = 0; e < 2; ++e) {
        const auto [share, reach] = elements_[e];
        const double trial = deformation(d, i, e) + branches[i].increment - start_below + t * storey_step;
        const double linearised = branches[i].flow[e] == 0 ? trial : branches[i].flow[e] * reach;
        slope += storey_step * stiffness_[i] * share * (std::clamp(trial, -reach, reach) - linearised);
      }
      start_below = branches[i].increment;
      step_below = step;
    }
    return slope;
  };

  if (energy_slope(1) <= 0)
    return;
  double low = 0, high = 1;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    (energy_slope(middle) > 0 ? high : low) = middle;
  }
  for (unsigned int i = 0; i < design_.storeys; ++i)
    rows[i].increment = branches[i].increment + high * (rows[i].increment - branches[i].increment);
}

void ShearBuilding::choose_branches(const unsigned int d) {
  Direction &direction = directions_[d];
  double below = 0;
  for (unsigned int i = 0; i < design_.storeys; ++i) {
    Branch &branch = direction.branches[i];
    branch.increment = direction.rows[i].increment;
    for (unsigned int e = 0; e < 2; ++e) {
      const double trial = deformation(d, i, e) + (branch.increment - below);
      branch.flow[e] = (trial > elements_[e].reach) - (trial < -elements_[e].reach);
    }
    below = branch.increment;
  }
  direction.factorised = direction.loaded = false;
}

/// The sums over the floors of the total acceleration, and of its moment about the base.
std::array<double, 2> ShearBuilding::equilibrate(const unsigned int d, const Scheme &scheme,
                                                 const double acceleration, const double tilt) {
  Direction &direction = directions_[d];
  const Weights weights = scheme.weights();
  for (int iteration = 0;; ++iteration) {
    if (!direction.factorised)
      factorise(weights, direction);
    if (!direction.loaded)
      set_loads(d, scheme);
    if (solve(direction.rows, acceleration, tilt))
      break;
    if (iteration == max_iterations)
      return {std::nan(""), std::nan("")};
    if (iteration >= plain_iterations)
      search_line(d, weights);
    choose_branches(d);
  }

  std::array<double, 2> inertia = direction.resting_inertia;
  double floor = 0;
  for (const Row &row : direction.rows) {
    floor += 1;
    const double height = floor * storey_height_;
    const double added = weights.mass * row.increment + acceleration + height * tilt;
    inertia[0] += added;
    inertia[1] += added * height;
  }
  return inertia;
}

} // namespace jiban
