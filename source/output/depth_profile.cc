#include "output/depth_profile.h"

#include "io/history_files.h"

#include <jiban/soil/iwan.h>

namespace jiban {

namespace {

/// The stress at this strain is what engineers call a curve's implied strength.
constexpr double failure_strain = 0.1;

} // namespace

double backbone_stress(const Layer &soil, const double strain) {
  return strain > 0 ? soil.shear_modulus() * modulus_curve(soil)(strain) * strain : strain;
}

void write_profile(std::ostream &out, const std::vector<ProfileRow> &rows, const Overburden &overburden) {
  out << "depth,top,bottom,layer,strain,strain_1d,stress,csr,acceleration,vs,effective_stress,strength,"
         "implied_strength\n";
  for (const ProfileRow &row : rows)
    write_row(out, {row.depth(), row.top, row.bottom, double(row.soil->row), row.strain, row.strain_1d,
                    row.stress, row.csr(overburden), row.acceleration, row.soil->vs,
                    overburden.effective_stress(row.depth()), row.soil->shear_strength().value_or(NAN),
                    row.soil->yields() ? backbone_stress(*row.soil, failure_strain) : NAN});
}

} // namespace jiban
