#pragma once

#include <jiban/equations/problem.h>

namespace jiban {

/// The spaces of a problem's fields, and the vector that has their owned entries one after the other.
class FieldSet {
public:
  struct Member {
    std::unique_ptr<Space> space; ///< It has no fixed nodes.
    unsigned int first_component;
    std::size_t first_entry;

    /// With room for ghosts, for the loops over cells.
    mutable Vector<double> in = {}, out = {};

    unsigned int n_components() const { return space->n_components(); }
    std::size_t size() const { return in.locally_owned_size(); }
  };

  FieldSet(const dealii::Triangulation<3> &mesh, Element element, const ProblemSettings &settings);

  /// That of the highest degree, whose mapping serves all.
  const Space &finest() const;

  /// Fills each `in` with its ghosts, and clears each `out`.
  void open(const Vector<double> &src) const;

  /// Sums each `out` over the ranks, into one vector.
  void close(Vector<double> &dst) const;

  /// Calls `visit(entry, component, at)` for the owned entries that are not constrained. `at` has no time.
  void for_each_entry(const std::function<bool(std::size_t entry)> &is_wanted,
                      const std::function<void(std::size_t, unsigned int, const At &)> &visit) const;

  /// Of a component within its field.
  unsigned int axis_of(unsigned int component) const;

  std::vector<Member> members;
  Partitioner layout;
  unsigned int n_components = 0;
};

} // namespace jiban
