// The tables of a suite of records, and those of the crust.

#include "fuzz/targets.h"
#include "signal/suite_table.h"
#include "signal/target_spectrum.h"

#include <jiban/tables/crust.h>

namespace jiban::fuzz {

void read_suite_table(const std::string &bytes) {
  Faults faults;
  Warnings warnings;
  const std::vector<SuiteRecord> suite = read_suite(as_file("suite.csv", bytes), faults, warnings);
  faults.refuse();
  require(!suite.empty(), "there are records");
  for (const SuiteRecord &record : suite)
    require(std::isfinite(record.scale) && record.scale != 0, "a record has a factor");
}

void read_target_spectrum(const std::string &bytes) {
  const TargetSpectrum target(as_file("target.csv", bytes), std::nullopt);
  const auto [first, last] = target.range;
  for (const double period : {first, (first + last) / 2, last})
    require(target.at(period) > 0, "the target is positive over its range");
}

void read_crust_table(const std::string &bytes) {
  Warnings warnings;
  double top = 0;
  for (const CrustLayer &layer : read_crust_layers(as_file("crust.csv", bytes), warnings)) {
    require(all_finite(std::array{layer.shear_modulus, layer.bulk_modulus}) && layer.shear_modulus > 0 &&
                layer.bulk_modulus > 0 && layer.viscosity > 0 && layer.bottom >= top,
            "solids lie below each other");
    top = layer.bottom;
  }
}

void read_fault_table(const std::string &bytes) {
  Warnings warnings;
  for (const Fault &fault : read_faults(as_file("faults.csv", bytes), warnings))
    require(all_finite(fault.top_centre) && all_finite(fault.along_strike) && all_finite(fault.down_dip) &&
                all_finite(fault.slip) && fault.top_centre[2] <= 0,
            "a fault lies at a finite place in the ground");
}

} // namespace jiban::fuzz
