#include "integrators/local_steps.h"

#include "algorithms/spectrum.h"
#include "base/float_mode.h"

#include <jiban/base/text.h>
#include <jiban/operators/fields.h>

#include <iomanip>

namespace jiban {

namespace {

/// Central differences are stable up to 4. Lanczos' method comes from below, and gets within about 2 %.
constexpr double stable = 3.88, lanczos_error = 1.02;
constexpr unsigned int lanczos_steps = 24;

/// The limits of the first class that are tried. The room above them is for dashpots and tangents.
constexpr std::array first_limits = {3.2, 2.7, 2.1};

/// A class mostly has to take in cells whose estimates are this much below its limit.
constexpr double usual_widening = 1.25;

/// A class that holds this share of the cells takes all, and needs no operator of its own.
constexpr double nearly_all = 0.9;

/// Any product costs as much as so many unknowns do, for its messages and barriers.
constexpr double overhead = 1500;

double share_above(const std::vector<double> &values, const double threshold, const Space &space) {
  const double count =
      std::count_if(values.begin(), values.end(), [&](const double x) { return x > threshold; });
  return dealii::Utilities::MPI::sum(count, space.communicator()) /
         space.dof_handler().get_triangulation().n_global_active_cells();
}

} // namespace

class LocalSteps::Lanczos : public PlainCg<Vector<float>> {
public:
  Lanczos(LocalSteps &owner, const std::size_t first_class, const Product &product)
      : owner(owner), first_class(first_class), product(product) {}

  unsigned int precondition(Vector<float> &z, const Vector<float> &r, double) override {
    for_each_entry(z, [to = z.begin(), from = r.begin(), w = owner.inverse.begin()](const std::size_t i) {
      to[i] = w[i] * from[i];
    });
    owner.complete(z, first_class);
    return 0;
  }

  void add_product(Vector<float> &dst, const Vector<float> &src) override { product(dst, src); }
  bool is_flexible() const override { return false; }

private:
  LocalSteps &owner;
  std::size_t first_class;
  const Product &product;
};

// The noise depends on the place alone, so that any number of ranks finds the same classes.
LocalSteps::LocalSteps(const Body &body)
    : inverse(body.space().partitioner()), body(body), whole(body.make_operator<float>(*body.equation().law)),
      noise(inverse) {
  assign(noise, 1, interpolate(body.space(), [](const dealii::Point<3> &p) {
           const double phase = 997 * std::sin(1013.3 * p[0] + 1741.7 * p[1] + 2503.1 * p[2]);
           return dealii::Point<3>(std::sin(phase), std::cos(phase), std::sin(2 * phase));
         }));
}

LocalSteps::Product LocalSteps::product_of(const Operator<float> &matrix) const {
  return [this, &matrix](Vector<float> &dst, const Vector<float> &src) {
    matrix.add_product(weights, dst, src);
  };
}

double LocalSteps::highest_eigenvalue(const std::size_t k, const Product &product) {
  Vector<float> start(noise), load(noise.get_partitioner());
  for_each_entry(start,
                 [x = start.begin(), w = inverse.begin()](const std::size_t i) { x[i] *= std::sqrt(w[i]); });
  product(load, start);
  Lanczos loops(*this, k, product);
  loops.pose(start, load);
  return estimate_spectrum(loops, lanczos_steps).highest;
}

bool LocalSteps::adapt(const Lumping &lumping, const Vector<double> &diagonal,
                       const std::vector<const Tangent *> &tangents, const double unit,
                       const Weights &of_cells, const Product &rest) {
  const FloatMode mode = FloatMode::without_denormals();
  const Space &space = body.space();
  weights = {0, of_cells.damping / unit, of_cells.stiffness / unit};
  for_each_entry(inverse, [unit, w = inverse.begin(), m = diagonal.begin()](const std::size_t i) {
    w[i] = m[i] > 0 ? unit / m[i] : 0;
  });
  carried = {tangents, inverse, unit};
  const Product all = [&](Vector<float> &dst, const Vector<float> &src) {
    whole->add_product(weights, dst, src);
    rest(dst, src);
  };
  classes.clear();
  const double highest = highest_eigenvalue(0, product_of(*whole));
  if (highest < stable && highest_eigenvalue(0, all) < stable)
    return true;

  const std::vector<double> eigenvalues = lumping.cell_eigenvalues(of_cells);
  const auto cost = [&](const double limit) {
    return share_above(eigenvalues, limit / usual_widening, space) * inverse.size() + overhead;
  };
  for (const double limit : first_limits) {
    classes.clear();
    for (const StepClass &plan : plan_step_classes(limit, highest, cost))
      classes.push_back({{}, this, plan});
    // From the finest class on, each takes in cells until the next can do with what it leaves.
    bool fits = false;
    for (std::size_t k = classes.size(); k-- > 0;) {
      const double bound = k == 0 ? stable
                                  : classes[k - 1].plan.limit *
                                        LocalPolynomial::reach(classes[k - 1].plan.degree) / lanczos_error;
      double threshold = classes[k].plan.limit;
      do {
        choose_cells(k, eigenvalues, threshold);
        fits = highest_eigenvalue(k, k == 0 ? all : product_of(*whole)) < bound;
        const double share = classes[k].share;
        do
          threshold *= 0.7;
        while (!fits && share < 1 && share_above(eigenvalues, threshold, space) == share && threshold > 1e-6);
      } while (!fits && classes[k].share < 1 && (k > 0 || threshold > 0.3 * limit));
    }
    if (fits)
      return true;
  }
  return false;
}

void LocalSteps::choose_cells(const std::size_t k, const std::vector<double> &eigenvalues, double threshold) {
  const Space &space = body.space();
  Class &own = classes[k];
  // The cells of the next class belong to this one too.
  own.threshold = k + 1 < classes.size() ? std::min(threshold, classes[k + 1].threshold) : threshold;
  own.share = share_above(eigenvalues, own.threshold, space);
  if (own.share > nearly_all || own.threshold <= 1e-6) {
    own.share = 1;
    own.threshold = -1;
  }

  std::vector<bool> is_member(space.dof_handler().get_triangulation().n_active_cells());
  Vector<float> marks(inverse.get_partitioner());
  own.cells.clear();
  for (unsigned int cell = 0; cell < eigenvalues.size(); ++cell)
    if (eigenvalues[cell] > own.threshold) {
      own.cells.push_back(cell);
      is_member[space.cells()[cell]->active_cell_index()] = true;
      for (const unsigned int listed : space.nodes(cell))
        space.for_each_share(listed,
                             [&](const unsigned int node, double) { marks.local_element(3 * node) = 1; });
    }
  marks.compress(dealii::VectorOperation::add);
  own.riders = carried.select(marks);
  own.matrix =
      own.share == 1 ? whole : body.make_operator<float>(*body.equation().law, [&](const auto &cell) {
        return bool(is_member[cell->active_cell_index()]);
      });

  // A run bridges short gaps, where the polynomial changes nothing. They are the same in each class.
  constexpr unsigned int nodes_per_group = 8;
  own.runs.clear();
  for (unsigned int node = 0; node < space.n_owned_nodes(); ++node)
    if (const unsigned int begin = 3 * (node - node % nodes_per_group),
        end = std::min(begin + 3 * nodes_per_group, 3 * space.n_owned_nodes());
        marks.local_element(3 * node) > 0 && (own.runs.empty() || own.runs.back()[1] < end)) {
      if (own.runs.empty() || own.runs.back()[1] < begin || begin - own.runs.back()[0] >= entries_per_piece)
        own.runs.push_back({begin, end});
      own.runs.back()[1] = end;
    }

  own.steps = LocalPolynomial(own.plan.degree, own.plan.limit).steps;
  allocate_local_vectors(classes, k, inverse);
}

void LocalSteps::complete(Vector<float> &x, const std::size_t first_class) {
  carried.slow_down(x);
  take_local_steps(classes, first_class, inverse, x);
}

std::string LocalSteps::description() const {
  std::string text;
  std::size_t n_steps = 1;
  for (const Class &own : classes)
    text += concat(text.empty() ? ", with local steps: " : ", ", n_steps *= own.plan.degree, " in ",
                   std::setprecision(3), 100 * own.share, " % of the cells");
  return text;
}

} // namespace jiban
