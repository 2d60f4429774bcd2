#include "base/text_names.h"

#include <jiban/signal/source.h>

#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace jiban {
namespace {

constexpr std::size_t max_formula_bytes = 2000;

double boxcar(double s) {
  return std::min(s, 1.);
}

double ricker(double s) {
  const double a = 3 * M_PI * (s - 0.5);
  return s >= 1.25 ? 0 : (1 - 2 * a * a) * std::exp(-a * a);
}

// Most subfaults have finished at most times, so each shape returns its last value without arithmetic.
constexpr std::pair<std::string_view, double (*)(double)> shapes[] = {
    {"cosine", [](double s) { return s >= 1 ? 1 : s - std::sin(2 * M_PI * s) / (2 * M_PI); }},
    {"triangle", [](double s) { return s >= 1    ? 1
                                       : s < 0.5 ? 2 * s * s
                                                 : 1 - 2 * (1 - s) * (1 - s); }},
    {"boxcar", boxcar},
    {"ramp", boxcar},
    {"gaussian", [](double s) { return s >= 1.25 ? 1 : std::erfc(12 * (0.5 - s) / std::sqrt(2.)) / 2; }},
    {"brune", [](double s) { return s >= 7 ? 1 : 1 - (1 + 2 * M_PI * s) * std::exp(-2 * M_PI * s); }},
    {"ricker", ricker},
    {"pulse", [](double s) { return s >= 1 ? 0 : (1 - std::cos(2 * M_PI * s)) / 2; }}};

class Formula {
public:
  explicit Formula(const std::string &text) : text_(text) {
    if (text.size() > max_formula_bytes)
      refuse("is longer than the limit of ", max_formula_bytes, " characters. Shorten it.");
    // muparser would assign to the variable.
    for (std::size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1))
      if (text[at + 1] != '=' && (at == 0 || std::string_view("<>!=").find(text[at - 1]) == text.npos))
        refuse("has a single '='. Give only the right-hand side, and compare with '=='.");
    try {
      parser_.DefineVar("t", &t_);
      parser_.DefineVar("s", &s_);
      parser_.DefineVar("duration", &duration_);
      parser_.DefineConst("pi", M_PI);
      parser_.DefineFun(
          "erf", +[](double x) { return std::erf(x); });
      parser_.SetExpr(text);
      parser_.Eval();
    } catch (const mu::ParserError &error) {
      std::string names, cause = trim(error.GetMsg());
      for (const auto &shape : shapes)
        names += concat(shape.first, ", ");
      if (!cause.empty() && cause.back() == '.')
        cause.pop_back();
      refuse("is neither a shape nor a formula (", is_utf8(cause) ? cause : "unknown characters", "). Give ",
             names, "or a formula in t, s and duration, such as 'min(s, 1)^2'.");
    }
    if (parser_.GetNumResults() != 1)
      refuse("has a comma outside a function's arguments. Give one formula, with decimal points.");

    // Find the usual faults before the run. A round duration might be a pole of a sound formula.
    constexpr double duration = 1.2345;
    for (int sample = 0; sample <= 256; ++sample)
      value(duration * (sample / 64.), duration);
  }

  // The parser holds the addresses of the variables.
  Formula(const Formula &) = delete;
  Formula &operator=(const Formula &) = delete;

  double value(double t, double duration) {
    t_ = t;
    s_ = t / duration;
    duration_ = duration;
    const double result = parser_.Eval();
    if (!std::isfinite(result))
      refuse("is not finite at t = ", t, " and s = ", s_,
             ". Give it a value for all times from the onset, as in 's < 1 ? sqrt(1 - s) : 0'.");
    return result;
  }

private:
  template <typename... Pieces>
  [[noreturn]] void refuse(const Pieces &...pieces) const {
    refuse_at("Source/Time function", excerpt(text_), " ", pieces...);
  }

  std::string text_;
  mu::Parser parser_;
  double t_ = 0, s_ = 0, duration_ = 1;
};

} // namespace

TimeFunction::TimeFunction(const std::string &text) {
  if (!is_utf8(text))
    throw InputError("Source/Time function: this is not UTF-8 text. Save the file in UTF-8.");
  const std::string typed = trim(text), name = typed.empty() ? "cosine" : fold_case(typed);
  for (const auto &shape : shapes)
    if (shape.first == name) {
      shape_ = [function = shape.second](double t, double duration) { return function(t / duration); };
      return;
    }
  shape_ = [formula = std::make_shared<Formula>(typed)](double t, double duration) {
    return formula->value(t, duration);
  };
}

} // namespace jiban
