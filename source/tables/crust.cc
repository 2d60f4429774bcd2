#include "tables/table.h"

#include <jiban/tables/crust.h>

#include <cmath>

namespace jiban {
namespace {

constexpr std::size_t most_crust_rows = 10'000;

/// A table whose unknown columns are reported, and whose numbers have ranges.
class CrustTable : public Table {
public:
  CrustTable(const std::filesystem::path &file, std::vector<Quantity> quantities,
             const std::vector<std::vector<Quantity>> &needs, const Quantity &optional, Warnings &warnings)
      : Table(Table::of(file, quantities, most_crust_rows)) {
    require(needs);
    if (n_rows() == 0)
      refuse_at(file, "the table has no rows.");
    quantities.push_back(names::layer_name);
    for (const std::size_t column : other_columns(quantities))
      if (!find(optional) && resembles(columns()[column].heading, optional))
        refuse_at(where_header(), "the column ", quoted(column), " is unknown. Name it '", optional.name,
                  "' if that is meant, or remove it.");
      else
        warnings.push_back(unknown(column));
  }

  bool is_filled(const std::size_t row, const Quantity &quantity) const {
    return optional_number(row, find(quantity)).has_value();
  }

  double within(const std::size_t row, const Quantity &quantity, const double lowest,
                const double highest) const {
    const Field own = field(quantity);
    const double value = number(row, own);
    if (!(value >= lowest && value <= highest))
      refuse(row, own, value, " is not between ", lowest, " and ", highest,
             ". Without a unit in the heading, it counts in SI units and degrees.");
    return value;
  }

  std::array<double, 3> place(const std::size_t row) const {
    return {within(row, names::east, -1e8, 1e8), within(row, names::north, -1e8, 1e8),
            -within(row, names::depth, 0, 1e6)};
  }
};

} // namespace

std::vector<CrustLayer> read_crust_layers(const std::filesystem::path &file, Warnings &warnings) {
  using namespace names;
  constexpr Quantity viscosity{"viscosity", Dimension::viscosity, "eta|η|粘性率"},
      rigidity{"shear_modulus", Dimension::stress, "rigidity|mu|μ|g"};
  const CrustTable table(file, {thickness, rigidity, vs, density, poisson_ratio, vp, viscosity},
                         {{thickness}, {rigidity, vs}, {poisson_ratio, vp}}, viscosity, warnings);
  std::vector<CrustLayer> layers;
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    const bool is_last = row + 1 == table.n_rows();
    if (is_last && table.optional_number(row, table.find(thickness)).value_or(0) != 0)
      table.refuse(row, table.field(thickness), "the last row is the half-space. Leave its thickness empty.");
    const auto square = [&](const Quantity &speed) { return std::pow(table.within(row, speed, 50, 2e4), 2); };
    const double mu = table.is_filled(row, rigidity) || !table.find(vs)
                          ? table.within(row, rigidity, 1e6, 1e12)
                          : table.within(row, density, 500, 2e4) * square(vs);
    const double nu = table.is_filled(row, poisson_ratio) || !table.find(vp)
                          ? table.within(row, poisson_ratio, 0, 0.49)
                          : (square(vp) / 2 - square(vs)) / (square(vp) - square(vs));
    if (!(nu >= 0 && nu <= 0.49))
      table.refuse(row, table.field(vp), "with that vs, Poisson's ratio is not between 0 and 0.49.");
    layers.push_back(
        {is_last ? HUGE_VAL : (row > 0 ? layers.back().bottom : 0) + table.within(row, thickness, 1, 1e6), mu,
         2 * mu * (1 + nu) / (3 * (1 - 2 * nu)),
         table.is_filled(row, viscosity) ? table.within(row, viscosity, 1e10, 1e40) : HUGE_VAL});
  }
  return layers;
}

std::vector<Fault> read_faults(const std::filesystem::path &file, Warnings &warnings) {
  using namespace names;
  constexpr Quantity length{"length", Dimension::length, "len|長さ"},
      width{"width", Dimension::length, "wid|幅"}, slip{"slip", Dimension::length, "すべり量"},
      opening{"opening", Dimension::length, "open|tensile|開口量"};
  const CrustTable table(file, {east, north, depth, length, width, strike, dip, rake, slip, opening},
                         {{east}, {north}, {depth}, {length}, {width}, {strike}, {dip}, {slip, opening}},
                         opening, warnings);
  std::vector<Fault> faults;
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    const auto angle = [&](const Quantity &quantity, const double lowest, const double highest) {
      return M_PI / 180 * table.within(row, quantity, lowest, highest);
    };
    const double heading = angle(strike, -360, 360), slope = angle(dip, 0, 90),
                 gap = table.is_filled(row, opening) ? table.within(row, opening, -1e3, 1e3) : 0,
                 shift = table.is_filled(row, slip) || !table.is_filled(row, opening)
                             ? table.within(row, slip, -1e3, 1e3)
                             : 0,
                 direction = shift != 0 ? angle(rake, -360, 360) : 0;
    const Fault::Triple along = {std::sin(heading), std::cos(heading), 0},
                        down = {along[1] * std::cos(slope), -along[0] * std::cos(slope), -std::sin(slope)};
    Fault &fault =
        faults.emplace_back(Fault{table.place(row),
                                  {},
                                  {},
                                  {along[1] * std::sin(slope), -along[0] * std::sin(slope), std::cos(slope)},
                                  {}});
    for (unsigned int x = 0; x < 3; ++x) {
      fault.along_strike[x] = table.within(row, length, 1, 2e6) * along[x];
      fault.down_dip[x] = table.within(row, width, 1, 1e6) * down[x];
      fault.slip[x] =
          shift * (std::cos(direction) * along[x] - std::sin(direction) * down[x]) + gap * fault.normal[x];
    }
    if (fault.top_centre[2] == 0 && slope == 0)
      table.refuse(row, table.field(dip), "a level fault at the surface has no hanging wall.");
  }
  return faults;
}

std::vector<Chamber> read_chambers(const std::filesystem::path &file, Warnings &warnings) {
  using namespace names;
  constexpr Quantity radius{"radius", Dimension::length, "半径"},
      pressure{"pressure", Dimension::stress, "pressure change|overpressure|dp|圧力"};
  const CrustTable table(file, {east, north, depth, radius, pressure},
                         {{east}, {north}, {depth}, {radius}, {pressure}}, pressure, warnings);
  std::vector<Chamber> chambers;
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    chambers.push_back(
        {table.place(row), table.within(row, radius, 1, 1e5), table.within(row, pressure, -1e10, 1e10)});
    if (-chambers.back().centre[2] < 2.5 * chambers.back().radius)
      table.refuse(row, table.field(depth),
                   "a chamber acts as a point, so its centre must be 2.5 radii deep or more.");
  }
  return chambers;
}

} // namespace jiban
