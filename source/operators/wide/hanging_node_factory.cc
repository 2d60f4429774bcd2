#include <jiban/operators/wide_lanes.h>

// Higher degrees take deal.II's general path.
#ifdef JIBAN_WIDENS_DEAL_II
#define FE_EVAL_FACTORY_DEGREE_MAX 4
#include <deal.II/matrix_free/evaluation_template_factory_hanging_nodes.templates.h>

template struct dealii::internal::FEEvaluationHangingNodesFactory<3, double, jiban::Wide<double>>;
template struct dealii::internal::FEEvaluationHangingNodesFactory<3, float, jiban::Wide<float>>;
#endif
