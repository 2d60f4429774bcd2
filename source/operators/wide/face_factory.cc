#include <jiban/operators/wide_lanes.h>

// This header shares its include guard with that of the cells, and so needs a file of its own.
#ifdef JIBAN_WIDENS_DEAL_II
#define FE_EVAL_FACTORY_DEGREE_MAX 1
#include <deal.II/matrix_free/evaluation_template_face_factory.templates.h>

template struct dealii::internal::FEFaceEvaluationFactory<3, jiban::Wide<double>>;
#endif
