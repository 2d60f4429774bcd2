#include <jiban/operators/wide_lanes.h>

// MatrixFree on tetrahedra goes through this factory, which the library itself needs only in double.
#ifdef JIBAN_WIDENS_DEAL_II
#define FE_EVAL_FACTORY_DEGREE_MAX 1
#include <deal.II/matrix_free/evaluation_template_factory.templates.h>

template struct dealii::internal::FEEvaluationFactory<3, jiban::Wide<float>>;
#endif
