/* The list of element-wise operations. */
#ifndef RINGMAT_MATRIX_CALC_OPERATION_H
#define RINGMAT_MATRIX_CALC_OPERATION_H

typedef enum {
    CALC_ARITHMETIC, /* integers give integers, which may need a wider type */
    CALC_SELECTION,  /* exact, and no larger than an operand */
    CALC_FUNCTION,   /* computed in float64 */
    CALC_PREDICATE,  /* 0 or 1, exact for any pair of types */
} CalcKind;

/* X(enumerator, name, the symbol in messages, operand count, kind). div on integers is exact for an
 * integer type, mod has the divisor's sign, min and max propagate NaN, and round takes ties to
 * even. */
#define FOR_EACH_CALC_OPERATION(X)                           \
    X(CALC_ADD, "add", "+", 2, CALC_ARITHMETIC)              \
    X(CALC_SUB, "sub", "-", 2, CALC_ARITHMETIC)              \
    X(CALC_MUL, "mul", "*", 2, CALC_ARITHMETIC)              \
    X(CALC_DIV, "div", "/", 2, CALC_ARITHMETIC)              \
    X(CALC_MOD, "mod", "mod", 2, CALC_ARITHMETIC)            \
    X(CALC_POW, "pow", "^", 2, CALC_ARITHMETIC)              \
    X(CALC_MIN, "min", "min", 2, CALC_SELECTION)             \
    X(CALC_MAX, "max", "max", 2, CALC_SELECTION)             \
    X(CALC_FILLNAN, "fillnan", "fillnan", 2, CALC_SELECTION) \
    X(CALC_EQ, "eq", "==", 2, CALC_PREDICATE)                \
    X(CALC_NE, "ne", "!=", 2, CALC_PREDICATE)                \
    X(CALC_LT, "lt", "<", 2, CALC_PREDICATE)                 \
    X(CALC_LE, "le", "<=", 2, CALC_PREDICATE)                \
    X(CALC_GT, "gt", ">", 2, CALC_PREDICATE)                 \
    X(CALC_GE, "ge", ">=", 2, CALC_PREDICATE)                \
    X(CALC_NEG, "neg", "neg", 1, CALC_ARITHMETIC)            \
    X(CALC_ABS, "abs", "abs", 1, CALC_ARITHMETIC)            \
    X(CALC_SQRT, "sqrt", "sqrt", 1, CALC_FUNCTION)           \
    X(CALC_LOG, "log", "log", 1, CALC_FUNCTION)              \
    X(CALC_EXP, "exp", "exp", 1, CALC_FUNCTION)              \
    X(CALC_ROUND, "round", "round", 1, CALC_SELECTION)       \
    X(CALC_ISNAN, "isnan", "isnan", 1, CALC_PREDICATE)

#define AS_ENUMERATOR(operation, ...) operation,
typedef enum { FOR_EACH_CALC_OPERATION(AS_ENUMERATOR) } CalcOperation;
#undef AS_ENUMERATOR
constexpr int CALC_OPERATION_COUNT = CALC_ISNAN + 1;

typedef struct {
    const char *name, *symbol;
    int operand_count;
    CalcKind kind;
} CalcTraits;

CalcTraits get_calc_traits(CalcOperation operation);

#endif
