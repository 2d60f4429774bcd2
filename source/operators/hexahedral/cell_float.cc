#include "operators/hexahedral/evaluator.templates.h"

template class jiban::hexahedral::Evaluator<float, 1>;
template class jiban::hexahedral::Evaluator<float, 3>;
