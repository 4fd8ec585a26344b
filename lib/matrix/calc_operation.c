#include "matrix/calc_operation.h"

CalcTraits get_calc_traits(CalcOperation operation)
{
#define AS_TRAITS(operation, ...) {__VA_ARGS__},
    static const CalcTraits traits[CALC_OPERATION_COUNT] = {FOR_EACH_CALC_OPERATION(AS_TRAITS)};
    return traits[operation];
}
