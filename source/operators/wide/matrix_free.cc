#include <jiban/operators/wide_lanes.h>

#ifdef JIBAN_WIDENS_DEAL_II
#include <deal.II/matrix_free/mapping_info.templates.h>
#include <deal.II/matrix_free/mapping_info_storage.templates.h>
#include <deal.II/matrix_free/matrix_free.templates.h>
#include <deal.II/matrix_free/shape_info.templates.h>

namespace dealii {

using jiban::Wide;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define JIBAN_INSTANTIATE(Number)                                                                            \
  template class MatrixFree<3, Number, Wide<Number>>;                                                        \
  template void MatrixFree<3, Number, Wide<Number>>::internal_reinit(                                        \
      const std::shared_ptr<hp::MappingCollection<3>> &, const std::vector<const DoFHandler<3> *> &,         \
      const std::vector<const AffineConstraints<double> *> &, const std::vector<IndexSet> &,                 \
      const std::vector<hp::QCollection<3>> &, const AdditionalData &);                                      \
  template struct internal::MatrixFreeFunctions::MappingInfo<3, Number, Wide<Number>>;                       \
  template struct internal::MatrixFreeFunctions::MappingInfoStorage<3, 3, Wide<Number>>;                     \
  template struct internal::MatrixFreeFunctions::MappingInfoStorage<2, 3, Wide<Number>>;                     \
  template struct internal::MatrixFreeFunctions::ShapeInfo<Wide<Number>>;

// NOLINTEND(bugprone-macro-parentheses)

JIBAN_INSTANTIATE(double)
JIBAN_INSTANTIATE(float)

} // namespace dealii
#endif
