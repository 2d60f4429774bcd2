#pragma once

#include "tables/table.h"

#include <jiban/soil/profile.h>

#include <cmath>

namespace jiban::soil {

using Field = Table::Field;
using OptionalField = std::optional<Field>;

/// A layer table whose columns are identified. All of it throws InputError on bad input.
class LayerTable : public Table {
public:
  LayerTable(const std::filesystem::path &file, bool has_terrain, const std::vector<std::string> &headings,
             Warnings &warnings);

  /// The last row is the half-space.
  std::size_t n_layers() const { return n_rows() - 1; }

  /// False also for the words by which programs mark an empty cell, such as `NA`.
  bool is_filled(std::size_t row, const OptionalField &field) const;

  /// The converted number in a cell that is filled.
  std::optional<double> value(std::size_t row, const OptionalField &field) const;

  /// Whether the cell holds the name of a file rather than a number.
  bool names_file(std::size_t row, const OptionalField &field) const;

  /// The absolute path of the file that the cell names.
  std::filesystem::path existing_file(std::size_t row, const Field &field) const;

  OptionalField name, thickness, bottom, top, bottom_depth, top_depth;
  OptionalField vs, vp, shear_modulus, youngs_modulus, poisson_ratio, density, unit_weight;
  OptionalField damping, qs, qp, hmax, reference_strain, curve;

private:
  void check_unused_column(std::size_t column, Warnings &warnings) const;

  std::filesystem::path file_;
};

/// Gives each layer, if the table has any geometry, its one underside.
void read_undersides(const LayerTable &table, bool has_terrain, std::vector<Layer> &layers,
                     Warnings &warnings);

} // namespace jiban::soil
