#include "operators/hexahedral/evaluator.templates.h"

template class jiban::hexahedral::Evaluator<double, 1>;
template class jiban::hexahedral::Evaluator<double, 3>;
