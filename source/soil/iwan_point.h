#pragma once

#include "base/portable.h"

#include <jiban/soil/iwan.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace jiban {

/// One element of each of a few points.
template <std::size_t n_points, typename Real = double>
struct alignas(n_points < 8 ? 32 : 64) IwanRow {
  std::array<Real, n_points> modulus, yield_strain;
};

/// The elements of some points, where `of_point(p)` gives those of one. Sets that are shorter than `n_rows`
/// are filled up with elements that never slip.
template <std::size_t n_points, typename Real = double, typename Sets>
std::vector<IwanRow<n_points, Real>> iwan_rows(const std::size_t n_rows, const Sets &of_point) {
  std::vector<IwanRow<n_points, Real>> rows(n_rows);
  for (std::size_t p = 0; p < n_points; ++p)
    for (std::size_t j = 0; j < n_rows; ++j) {
      const std::vector<IwanSoil::Element> &set = of_point(p);
      rows[j].modulus[p] = j < set.size() ? set[j].modulus : 0;
      rows[j].yield_strain[p] = j < set.size() ? set[j].yield_strain : 1e10;
    }
  return rows;
}

/// The same for points that take the given variants of a law.
template <std::size_t n_points>
std::vector<IwanRow<n_points>> iwan_rows(const IwanSoil &soil,
                                         const std::array<unsigned char, n_points> &variants) {
  std::size_t n_rows = 0;
  for (unsigned int set = 0; set < soil.n_variants(); ++set)
    n_rows = std::max(n_rows, soil.elements(set).size());
  return iwan_rows<n_points>(
      n_rows, [&](const std::size_t p) -> const auto & { return soil.elements(variants[p]); });
}

/// The ranges of strain in which the reduction of loops is tabulated: eight equal ones in each octave, so
/// that the leading bits of a strain are the number of its range.
struct ReductionRanges {
  static constexpr int octaves = 24;
  static constexpr unsigned int count = 8 * octaves;
  static constexpr double smallest = 1. / (1 << octaves), largest = 0.999;

  static double start(const unsigned int range) {
    return std::ldexp(smallest * (1 + range % 8 / 8.), range / 8);
  }

  JIBAN_INLINE static std::int64_t of(const double strain) {
    std::int64_t bits = 0;
    std::memcpy(&bits, &strain, sizeof(bits));
    return (bits >> 49) - 8 * (1023 - octaves);
  }
};

/// The arithmetic of IwanSoil on a few points at once, for processors and GPUs. `Tensors` is indexed as
/// `[component][point]`, and variable k of point p is `state[k * stride + p]`.
///
/// A point remembers how many of its elements have ever slipped; its largest strain, if its loops are
/// reduced; and the slip of each element. Elements yield in order, so at small strains most of that is never
/// read.
///
/// A column's deviators have fewer than five components, and it uses only deviatoric_deficit().
template <unsigned int n_points, unsigned int stride, typename Real = double, unsigned int n_components = 5>
class IwanPoints {
public:
  using Row = IwanRow<n_points, Real>;

  /// A deviator in orthogonal components, scaled so that its length is the engineering shear strain.
  struct alignas(n_points < 8 ? 32 : 64) Deviators : std::array<std::array<Real, n_points>, n_components> {};

  IwanPoints() = default;

  /// `reductions` is null for Masing's loops. Those of a point lie `table_stride` after those of the last.
  JIBAN_INLINE IwanPoints(const Row *elements, const unsigned int n_elements,
                          const IwanSoil::Reduction *reductions, const unsigned int table_stride = 0)
      : elements(elements), reductions(reductions), n_elements(n_elements),
        first_slip(reductions != nullptr ? 2 : 1), table_stride(table_stride) {}

  /// Zero if it was made without a law.
  JIBAN_INLINE unsigned int state_size() const { return first_slip + n_components * n_elements; }

  template <typename Tensors>
  JIBAN_INLINE static double peak_strain(const Tensors &strain) {
    const Deviators total = deviators(strain);
    Real largest = 0;
    JIBAN_SIMD_MAX(largest)
    for (unsigned int p = 0; p < n_points; ++p)
      largest = std::max(largest, squared_length(total, p));
    return std::sqrt(largest);
  }

  /// It also commits the strain, unless the state is constant.
  template <typename Float>
  JIBAN_INLINE Deviators deviatoric_deficit(const Deviators &total, Float *state) const {
    constexpr bool commits = !std::is_const_v<Float>;
    Deviators sum{};
    const unsigned int count = count_slipping(total, state);
    for (std::size_t j = 0; j < count; ++j) {
      const Row &element = elements[j];
      slip(element, total, state + (first_slip + n_components * j) * stride,
           [&](const unsigned int k, const unsigned int p, const Real value) {
             sum[k][p] += element.modulus[p] * value;
             if constexpr (commits)
               state[(first_slip + n_components * j + k) * stride + p] = static_cast<float>(value);
           });
    }
    if (reductions != nullptr)
      reduce_loops(total, state + stride, count, sum);
    if constexpr (commits)
      note_progress(total, count, state);
    return sum;
  }

  /// The same for whole tensors.
  template <typename Tensors, typename Float>
  JIBAN_INLINE void stress_deficit(const Tensors &strain, Float *state, Tensors &deficit) const {
    const Deviators sum = deviatoric_deficit(deviators(strain), state);
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p) {
      deficit[0][p] = root_third * sum[1][p] + sum[0][p];
      deficit[1][p] = root_third * sum[1][p] - sum[0][p];
      deficit[2][p] = -2 * root_third * sum[1][p];
      deficit[3][p] = sum[2][p];
      deficit[4][p] = sum[3][p];
      deficit[5][p] = sum[4][p];
    }
  }

  template <typename Tensors>
  JIBAN_INLINE void commit(const Tensors &strain, float *state) const {
    const Deviators total = deviators(strain);
    const unsigned int count = count_slipping(total, state);
    note_progress(total, count, state);
    for (std::size_t j = 0; j < count; ++j) {
      float *memory = state + (first_slip + 5 * j) * stride;
      slip(elements[j], total, memory, [&](const unsigned int k, const unsigned int p, const Real value) {
        memory[k * stride + p] = static_cast<float>(value);
      });
    }
  }

private:
  static constexpr Real root_third = 0.57735026918962576;

  template <typename Tensors>
  JIBAN_INLINE static Deviators deviators(const Tensors &strain) {
    Deviators result;
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p) {
      result[0][p] = strain[0][p] - strain[1][p];
      result[1][p] = root_third * (strain[0][p] + strain[1][p] - 2 * strain[2][p]);
      result[2][p] = strain[3][p];
      result[3][p] = strain[4][p];
      result[4][p] = strain[5][p];
    }
    return result;
  }

  JIBAN_INLINE static Real squared_length(const Deviators &d, const unsigned int p) {
    Real square = d[0][p] * d[0][p];
    JIBAN_UNROLL
    for (unsigned int k = 1; k < n_components; ++k)
      square += d[k][p] * d[k][p];
    return square;
  }

  JIBAN_INLINE void note_progress(const Deviators &total, const unsigned int count, float *state) const {
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p)
      state[p] = static_cast<float>(count);
    if (reductions != nullptr) {
      JIBAN_SIMD
      for (unsigned int p = 0; p < n_points; ++p)
        state[stride + p] = static_cast<float>(largest_strain(total, state + stride, p));
    }
  }

  /// So far, and no less than the start of the reduction's ranges.
  JIBAN_INLINE static Real largest_strain(const Deviators &strain, const float *before,
                                          const unsigned int p) {
    const Real now = std::sqrt(squared_length(strain, p)), any = now > before[p] ? now : before[p];
    constexpr Real smallest = ReductionRanges::smallest;
    return any < smallest ? smallest : any;
  }

  /// Turns the deficit of the elements into that of the reduced loops. The secant is that of the elements'
  /// own backbone: with any other, a change of F would change the modulus, and could give out energy.
  JIBAN_INLINE void reduce_loops(const Deviators &strain, const float *before, const unsigned int n_slipping,
                                 Deviators &deficit) const {
    std::array<Real, n_points> largest, on_backbone{};
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p)
      largest[p] = largest_strain(strain, before, p);
    for (std::size_t j = 0; j < n_slipping; ++j) {
      const Row &element = elements[j];
      JIBAN_SIMD
      for (unsigned int p = 0; p < n_points; ++p) {
        const Real excess = largest[p] - element.yield_strain[p];
        on_backbone[p] += element.modulus[p] * (excess > 0 ? excess : 0);
      }
    }
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p) {
      const Real last = ReductionRanges::largest, g = largest[p] < last ? largest[p] : last;
      const std::int64_t range = ReductionRanges::of(g) + p * table_stride;
      const Real factor = reductions[range].factor + reductions[range].slope * g,
                 lost = (1 - factor) * on_backbone[p] / largest[p];
      JIBAN_UNROLL
      for (unsigned int k = 0; k < n_components; ++k)
        deficit[k][p] = factor * deficit[k][p] + lost * strain[k][p];
    }
  }

  /// How many elements slip now, or ever have, at any of the points.
  JIBAN_INLINE unsigned int count_slipping(const Deviators &strain, const float *state) const {
    float before = 0;
    JIBAN_SIMD_MAX(before)
    for (unsigned int p = 0; p < n_points; ++p)
      before = std::max(before, state[p]);
    auto count = static_cast<unsigned int>(before);
    for (; count < n_elements; ++count) {
      const std::array<Real, n_points> &radius = elements[count].yield_strain;
      Real excess = 0;
      JIBAN_SIMD_MAX(excess)
      for (unsigned int p = 0; p < n_points; ++p)
        excess = std::max(excess, squared_length(strain, p) - radius[p] * radius[p]);
      if (excess == 0)
        break;
    }
    return count;
  }

  /// Scales an element's elastic strain back to its yield radius, and hands each component of the new
  /// slip to `use(component, point, value)`.
  template <typename Use>
  JIBAN_INLINE static void slip(const Row &element, const Deviators &strain, const float *old,
                                const Use &use) {
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p) {
      if constexpr (n_components == 1) {
        const Real low = strain[0][p] - element.yield_strain[p],
                   high = strain[0][p] + element.yield_strain[p], raised = old[p] > low ? old[p] : low;
        use(0, p, raised < high ? raised : high);
        continue;
      }
      Real square = 1e-36;
      JIBAN_UNROLL
      for (unsigned int k = 0; k < n_components; ++k)
        square += (strain[k][p] - old[k * stride + p]) * (strain[k][p] - old[k * stride + p]);
      // Root and division cost several times less in single precision; one Newton step restores the digits.
      const Real rough = 1 / std::sqrt(static_cast<float>(square));
      const Real fit = element.yield_strain[p] * rough *
                       (std::is_same_v<Real, float> ? 1 : Real(1.5) - Real(0.5) * square * rough * rough);
      const Real kept = fit < 1 ? fit : 1;
      JIBAN_UNROLL
      for (unsigned int k = 0; k < n_components; ++k)
        use(k, p, strain[k][p] - kept * (strain[k][p] - old[k * stride + p]));
    }
  }

  const Row *elements = nullptr;
  const IwanSoil::Reduction *reductions = nullptr;
  unsigned int n_elements = 0, first_slip = 0, table_stride = 0;
};

} // namespace jiban
