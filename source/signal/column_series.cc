#include "signal/column_series.h"

#include "signal/record_text.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace jiban {
namespace {

/// How far printed times may lie from even ones: a unit of their last digit, if that is small against the
/// step.
double time_tolerance(const std::vector<double> &times, const double step) {
  // With a fixed number of significant digits, the last times are the coarsest.
  const auto tail = times.end() - std::min<std::size_t>(times.size(), 20);
  for (int digits = 0; digits < 9; ++digits) {
    const double unit = std::pow(10., -digits);
    if (std::all_of(tail, times.end(),
                    [&](const double t) { return std::abs(std::remainder(t, unit)) < 1e-3 * unit; }))
      return unit < step / 5 ? std::max(1.001 * unit, step / 100) : step / 100;
  }
  return step / 100;
}

} // namespace

CellSeries::CellSeries(const Table &table, const std::size_t first, const std::size_t stride)
    : table(table), first(first), stride(stride), n_cells(table.n_rows() * table.columns().size() / stride) {
  while (stride < table.columns().size() && n_cells > 0 && text(n_cells - 1).empty())
    --n_cells;
}

std::vector<double> CellSeries::numbers() const {
  std::vector<double> values(size());
  for (std::size_t i = 0; i < size(); ++i)
    values[i] = table.number(row(i), column(i));
  return values;
}

bool CellSeries::is_empty() const {
  for (std::size_t i = 0; i < size(); ++i)
    if (!text(i).empty())
      return false;
  return true;
}

bool CellSeries::rises() const {
  const std::vector<double> values = numbers();
  std::size_t ups = 0, downs = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    ups += values[i] > values[i - 1] ? 1 : 0;
    downs += values[i] < values[i - 1] ? 1 : 0;
  }
  return 4 * ups >= values.size() && 10 * downs <= ups + (values.size() < 20 ? 10 : 0) && 2 * downs < ups;
}

double CellSeries::time_step(const double seconds_per_unit) const {
  const std::vector<double> times = numbers();
  std::vector<double> gaps;
  for (std::size_t i = 1; i < times.size(); ++i) {
    gaps.push_back(times[i] - times[i - 1]);
    if (!(gaps.back() > 0))
      refuse_at(table.where(row(i)), "the time ", text(i), " does not follow ", text(i - 1),
                ". The first column, or that named 'time', must hold evenly rising times.");
  }
  if (gaps.empty())
    refuse_at(table.where(0), "this is the only sample. Give a record of at least two.");

  const auto refuse = [&](const std::size_t i, const double step) {
    refuse_at(table.where(row(i)), "the time steps are uneven: the time ", text(i),
              " does not fit the step of ", step, ". Restore missing rows, or resample the record evenly.");
  };
  // Against the median, a gap shows in its own line; against the mean step, a slow change shows at all.
  std::vector<double> sorted = gaps;
  const auto median = sorted.begin() + (sorted.size() - 1) / 2;
  std::nth_element(sorted.begin(), median, sorted.end());
  const double tolerance = time_tolerance(times, *median);
  for (std::size_t i = 0; i < gaps.size(); ++i)
    if (!(std::abs(gaps[i] - *median) <= tolerance))
      refuse(i + 1, *median);
  const double step = (times.back() - times.front()) / static_cast<double>(gaps.size());
  for (std::size_t i = 0; i < times.size(); ++i)
    if (!(std::abs(times[i] - times.front() - static_cast<double>(i) * step) <= tolerance))
      refuse(i, step);

  // 0.005 rather than 0.004999999999999999, so that the samples fall on the model's times.
  const double seconds = step * seconds_per_unit;
  const double rounded = to_number(concat(std::setprecision(5), seconds)).value_or(0);
  return std::abs(rounded - seconds) < 1e-7 * seconds ? rounded : seconds;
}

// A hand-typed table may well end on a short number, so only a long run of equal ones counts as a pattern.
void CellSeries::refuse_cut_number() const {
  std::vector<std::string_view> texts;
  for (std::size_t i = 0; i < size(); ++i)
    texts.push_back(text(i));
  const std::size_t last = size() - 1;
  if (size() > 50 && last_is_cut(texts) && table.number(row(last), column(last)) != 0)
    refuse_at(table.where(row(last)), "the file seems cut off within its last number, ",
              excerpt(texts.back()), ". Get a complete copy, or end the line if it is whole.");
}

} // namespace jiban
