#include <jiban/operators/wide_lanes.h>

// The operators fix their degree at compile time, so only the set-up of the geometry comes through here.
#ifdef JIBAN_WIDENS_DEAL_II
#define FE_EVAL_FACTORY_DEGREE_MAX 1
#include <deal.II/matrix_free/evaluation_template_factory.templates.h>

template struct dealii::internal::FEEvaluationFactory<3, jiban::Wide<double>>;
#endif
