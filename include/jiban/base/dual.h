#pragma once

#include <array>
#include <cmath>

/// Forward-mode differentiation. A law that is a template on its number gets its Jacobian from these.
namespace jiban::dual {

/// A value, and its derivatives along n directions.
template <unsigned int n>
struct Number {
  Number(const double value = 0) : value(value) {}

  /// f(x), from the value and the slope of f there. Where that is infinite, as for the length of a zero
  /// vector, it counts as zero.
  Number chain(const double result, double slope) const {
    slope = std::isinf(slope) ? 0 : slope;
    return mix(result, slope, *this);
  }

  friend Number operator+(const Number &a) { return a; }
  friend Number operator-(const Number &a) { return mix(-a.value, -1, a); }
  friend Number operator+(const Number &a, const Number &b) { return mix(a.value + b.value, 1, a, 1, b); }
  friend Number operator+(const Number &a, const double b) { return mix(a.value + b, 1, a); }
  friend Number operator+(const double a, const Number &b) { return b + a; }
  friend Number operator-(const Number &a, const Number &b) { return mix(a.value - b.value, 1, a, -1, b); }
  friend Number operator-(const Number &a, const double b) { return a + -b; }
  friend Number operator-(const double a, const Number &b) { return mix(a - b.value, -1, b); }
  friend Number operator*(const Number &a, const Number &b) {
    return mix(a.value * b.value, b.value, a, a.value, b);
  }
  friend Number operator*(const Number &a, const double b) { return mix(a.value * b, b, a); }
  friend Number operator*(const double a, const Number &b) { return b * a; }
  friend Number operator/(const Number &a, const double b) { return mix(a.value / b, 1 / b, a); }
  friend Number operator/(const double a, const Number &b) {
    return mix(a / b.value, -a / b.value / b.value, b);
  }
  friend Number operator/(const Number &a, const Number &b) {
    return mix(a.value / b.value, 1 / b.value, a, -a.value / b.value / b.value, b);
  }

  template <typename Other>
  Number &operator+=(const Other &other) {
    return *this = *this + other;
  }
  template <typename Other>
  Number &operator-=(const Other &other) {
    return *this = *this - other;
  }
  template <typename Other>
  Number &operator*=(const Other &other) {
    return *this = *this * other;
  }
  template <typename Other>
  Number &operator/=(const Other &other) {
    return *this = *this / other;
  }

  friend bool operator<(const Number &a, const Number &b) { return a.value < b.value; }
  friend bool operator>(const Number &a, const Number &b) { return a.value > b.value; }
  friend bool operator<=(const Number &a, const Number &b) { return a.value <= b.value; }
  friend bool operator>=(const Number &a, const Number &b) { return a.value >= b.value; }
  friend bool operator==(const Number &a, const Number &b) { return a.value == b.value; }
  friend bool operator!=(const Number &a, const Number &b) { return a.value != b.value; }

  double value;
  std::array<double, n> slopes{};

private:
  static Number mix(const double value, const double factor, const Number &a) {
    Number result(value);
#pragma omp simd
    for (unsigned int k = 0; k < n; ++k)
      result.slopes[k] = factor * a.slopes[k];
    return result;
  }

  static Number mix(const double value, const double of_a, const Number &a, const double of_b,
                    const Number &b) {
    Number result(value);
#pragma omp simd
    for (unsigned int k = 0; k < n; ++k)
      result.slopes[k] = of_a * a.slopes[k] + of_b * b.slopes[k];
    return result;
  }
};

// Each function has the value y at x.
#define JIBAN_DIFFERENTIATE(function, slope)                                                                 \
  template <unsigned int n>                                                                                  \
  Number<n> function(const Number<n> &argument) {                                                            \
    [[maybe_unused]] const double x = argument.value, y = std::function(x);                                  \
    return argument.chain(y, slope);                                                                         \
  }

JIBAN_DIFFERENTIATE(abs, x < 0 ? -1 : 1)
JIBAN_DIFFERENTIATE(sqrt, 0.5 / y)
JIBAN_DIFFERENTIATE(cbrt, 1 / (3 * y * y))
JIBAN_DIFFERENTIATE(exp, y)
JIBAN_DIFFERENTIATE(expm1, y + 1)
JIBAN_DIFFERENTIATE(log, 1 / x)
JIBAN_DIFFERENTIATE(log1p, 1 / (1 + x))
JIBAN_DIFFERENTIATE(sin, std::cos(x))
JIBAN_DIFFERENTIATE(cos, -std::sin(x))
JIBAN_DIFFERENTIATE(tan, 1 + y * y)
JIBAN_DIFFERENTIATE(asin, 1 / std::sqrt(1 - x * x))
JIBAN_DIFFERENTIATE(acos, -1 / std::sqrt(1 - x * x))
JIBAN_DIFFERENTIATE(atan, 1 / (1 + x * x))
JIBAN_DIFFERENTIATE(sinh, std::cosh(x))
JIBAN_DIFFERENTIATE(cosh, std::sinh(x))
JIBAN_DIFFERENTIATE(tanh, 1 - y * y)
JIBAN_DIFFERENTIATE(erf, M_2_SQRTPI *std::exp(-x *x))
#undef JIBAN_DIFFERENTIATE

template <unsigned int n>
Number<n> pow(const Number<n> &x, const double exponent) {
  return x.chain(std::pow(x.value, exponent), exponent == 0 ? 0 : exponent * std::pow(x.value, exponent - 1));
}

template <unsigned int n>
Number<n> pow(const double x, const Number<n> &exponent) {
  return exp(std::log(x) * exponent);
}

template <unsigned int n>
Number<n> pow(const Number<n> &x, const Number<n> &exponent) {
  // Below zero, only a constant exponent has a derivative.
  return x.value > 0 ? exp(log(x) * exponent) : pow(x, exponent.value);
}

template <unsigned int n>
Number<n> max(const Number<n> &a, const double b) {
  return a.value < b ? b : a;
}
template <unsigned int n>
Number<n> max(const double a, const Number<n> &b) {
  return max(b, a);
}
template <unsigned int n>
Number<n> min(const Number<n> &a, const double b) {
  return b < a.value ? b : a;
}
template <unsigned int n>
Number<n> min(const double a, const Number<n> &b) {
  return min(b, a);
}

inline double value_of(const double x) {
  return x;
}
template <unsigned int n>
double value_of(const Number<n> &x) {
  return x.value;
}

} // namespace jiban::dual

// A law may call them as std::sqrt and so on, as it would for deal.II's VectorizedArray.
namespace std {
using jiban::dual::abs, jiban::dual::sqrt, jiban::dual::cbrt, jiban::dual::exp, jiban::dual::expm1,
    jiban::dual::log, jiban::dual::log1p, jiban::dual::sin, jiban::dual::cos, jiban::dual::tan,
    jiban::dual::asin, jiban::dual::acos, jiban::dual::atan, jiban::dual::sinh, jiban::dual::cosh,
    jiban::dual::tanh, jiban::dual::erf, jiban::dual::pow, jiban::dual::max, jiban::dual::min;
} // namespace std
