#pragma once

#include <array>
#include <vector>

namespace jiban {

/// Learns how the error of a guess changes from step to step, and foretells the next one.
///
/// On each piece of the vector, the latest error is fitted by the sixteen before it, and the same weights are
/// applied one step later. The fit minimises the force that the error leaves, since that is what the solver
/// has to remove. Neighbouring entries should be close in space. Ranks need nothing from each other.
///
/// The errors stay where the vectors are, so each machine supplies the two loops over them.
class ErrorForecast {
public:
  /// What drives the errors and is known before the step: the same guess's error for the input motion.
  using Drive = std::array<double, 3>;

  explicit ErrorForecast(std::size_t size);
  virtual ~ErrorForecast() = default;

  void forget() { n_known = 0; }

  /// Adds the expected error to a guess.
  void correct(double *guess, const Drive &drive) const;

  /// Takes in what a step's guess lacked before it was corrected, and the operator times that.
  void learn(const double *error, const double *force, const Drive &drive);

  static constexpr unsigned int depth = 17;
  static constexpr std::size_t piece_size = 3072, sketch_size = 384;
  using Shares = std::array<double, depth>;

  /// Adds each piece's errors times their shares, which are by piece and age.
  virtual void add_errors(double *guess, const std::vector<Shares> &shares) const = 0;

  /// Keeps the newest error and a sketch of its force: sums of eight entries times their `signs`, which keep
  /// the forces' products well enough for a fit. Returns its products with all sketches, by piece and slot.
  virtual std::vector<Shares> store(const double *error, const double *force) = 0;

protected:
  /// The place of an error that is some steps old.
  unsigned int slot(const unsigned int age) const { return (newest + depth - age) % depth; }

  const std::size_t size, n_pieces;
  std::vector<float> signs; ///< By entry of a piece.
  unsigned int newest = 0, n_known = 0;

private:
  using Gram = std::array<Shares, depth>;

  Shares fit(const Gram &products, const Drive &drive) const;

  std::vector<Gram> grams; ///< By piece.
  std::array<Drive, depth> drives{};
};

} // namespace jiban
