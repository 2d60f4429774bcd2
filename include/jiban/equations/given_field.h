#pragma once

#include <jiban/base/equation.h>

#include <deal.II/base/point.h>

namespace jiban {

/// A number or a vector that a program gives: a constant, or a function of `(point)`, of `(point, time)` or
/// of an At. A number serves for every component.
class GivenField {
public:
  template <typename Given, typename = std::enable_if_t<!std::is_same_v<Given, GivenField>>>
  GivenField(Given given)
      : has_time(std::is_invocable_v<Given, dealii::Point<3>, double> || std::is_invocable_v<Given, At>) {
    const auto value = [given = std::move(given)](const At &at) {
      [[maybe_unused]] const dealii::Point<3> p(at.position[0], at.position[1], at.position[2]);
      if constexpr (std::is_invocable_v<Given, dealii::Point<3>, double>)
        return given(p, at.time);
      else if constexpr (std::is_invocable_v<Given, dealii::Point<3>>)
        return given(p);
      else if constexpr (std::is_invocable_v<Given, At>)
        return given(at);
      else
        return given;
    };
    is_vector = !std::is_arithmetic_v<decltype(value(At()))>;
    function = [value](const At &at) { return spread(value(at)); };
  }

  std::array<double, 3> operator()(const At &at) const { return function(at); }

  bool has_time; ///< Whether it may change with the time.
  bool is_vector = false;

private:
  template <typename Value>
  static std::array<double, 3> spread(const Value &value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      return {double(value), double(value), double(value)};
    } else {
      static_assert(sizeof(value) == 3 * sizeof(value[0]), "Give a number, or a vector of three.");
      return {value[0], value[1], value[2]};
    }
  }

  std::function<std::array<double, 3>(const At &)> function;
};

} // namespace jiban
