#pragma once

#include "kernels/simd.h"

#include <jiban/operators/tangent.h>

namespace jiban {

/// The masses R^T M R of tangents beside a diagonal mass D. By Woodbury's formula,
///
///     (D + R^T M R)^-1 = D^-1 - D^-1 R^T G R D^-1,    G = (I + M S)^-1 M,    S = R D^-1 R^T.
///
/// Bodies that share a node divide its mass in proportion to their loads on it. S then has one block for each
/// body, and is still exact if all accelerate alike. All ranks make all calls.
class CarriedMasses {
public:
  /// Whether each body takes part.
  using Selection = std::vector<bool>;

  CarriedMasses() = default;

  /// `inverse` is that of D / unit. Throws InputError if a tangent's bodies are too large, or coupled.
  CarriedMasses(const std::vector<const Tangent *> &tangents, const Vector<float> &inverse, double unit);

  /// The bodies that stand on a node whose first entry is marked. It marks their other nodes too.
  Selection select(Vector<float> &marks) const;

  /// Subtracts R^T G R D^-1 force, which is what the bodies take of it.
  void relieve(Vector<float> &force, const Selection &selection) const { subtract<false>(force, &selection); }

  /// Turns D^-1 times a force into the acceleration.
  void slow_down(Vector<float> &acceleration) const { subtract<true>(acceleration, nullptr); }

  /// By tangent: its restriction, and -G for the selected bodies, or for all.
  std::vector<std::pair<const Restriction *, Triplets>> matrices(const Selection *selection = nullptr) const;

private:
  static constexpr unsigned int most_rows = 8;
  using Rows = kernels::Pack<float, most_rows>;

  /// An entry of the vectors that one body loads.
  struct Support {
    unsigned int entry;
    float inverse;
  };

  struct Rider {
    std::array<Rows, most_rows> gain; ///< G.
    std::size_t first, end;           ///< Its supports.
  };

  /// The bodies of one tangent.
  struct Group {
    const Restriction *restriction;
    unsigned int n_rows; ///< Of each.
    std::size_t first, end;
  };

  template <bool is_divided>
  void subtract(Vector<float> &vector, const Selection *selection) const;

  /// Completes a value for each row of each body over the ranks.
  void sum_shared(std::vector<Rows> &values) const;

  std::vector<Group> groups;
  std::vector<Rider> riders;
  std::vector<Support> supports;
  std::vector<Rows> columns; ///< Of R, by support.
  bool has_ghosts = false;
};

} // namespace jiban
