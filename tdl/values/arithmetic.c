#include "tdl/values/arithmetic.h"

const char *const operation_symbols[OPERATION_COUNT] = {"+", "-", "*", "/",  "div", "%",
                                                        "&", "|", "^", "<<", ">>"};

/* Integers run from -2^63 to 2^64-1, which takes a sign beside 64 bits. */
struct whole {
    bool negative;
    uint64_t magnitude;
};

static struct whole whole_of(const struct cell *cell)
{
    bool negative = cell->kind != CELL_UNSIGNED && cell->integer < 0;
    return (struct whole){negative, negative ? 0 - (uint64_t)cell->integer : (uint64_t)cell->integer};
}

/* Here and below, a missing result stands for an overflow. */
static struct cell cell_of_whole(bool negative, uint64_t magnitude)
{
    if (!negative)
        return cell_unsigned(magnitude);
    return magnitude > (uint64_t)INT64_MAX + 1 ? cell_missing() : cell_integer((int64_t)(0 - magnitude));
}

static struct cell add_wholes(struct whole a, struct whole b)
{
    if (a.negative != b.negative)
        return a.magnitude >= b.magnitude ? cell_of_whole(a.negative, a.magnitude - b.magnitude)
                                          : cell_of_whole(b.negative, b.magnitude - a.magnitude);
    uint64_t sum = a.magnitude + b.magnitude;
    return sum < a.magnitude ? cell_missing() : cell_of_whole(a.negative, sum);
}

static struct cell multiply_wholes(struct whole a, struct whole b)
{
    if ((a.magnitude | b.magnitude) >> 32 && b.magnitude && a.magnitude > UINT64_MAX / b.magnitude)
        return cell_missing();
    return cell_of_whole(a.negative != b.negative, a.magnitude * b.magnitude);
}

static struct cell apply_to_decimals(enum operation operation, struct decimal a, struct decimal b)
{
    if (operation == OPERATION_SUBTRACT)
        b = decimal_multiply(b, (struct decimal){-1, 0});
    if (operation == OPERATION_MULTIPLY)
        return cell_decimal(decimal_multiply(a, b));
    return cell_decimal(operation == OPERATION_DIVIDE ? decimal_divide(a, b) : decimal_add(a, b));
}

/* Bitwise operators see 64 bits, and give a negative number only for a negative operand. */
static struct cell apply_to_bits(enum operation operation, const struct cell *a, const struct cell *b)
{
    uint64_t x = (uint64_t)a->integer, y = (uint64_t)b->integer;
    bool x_negative = whole_of(a).negative, y_negative = whole_of(b).negative;
    switch (operation) {
    case OPERATION_AND:
        return x_negative && y_negative ? cell_integer((int64_t)(x & y)) : cell_unsigned(x & y);
    case OPERATION_OR:
        return x_negative || y_negative ? cell_integer((int64_t)(x | y)) : cell_unsigned(x | y);
    case OPERATION_XOR:
        return x_negative != y_negative ? cell_integer((int64_t)(x ^ y)) : cell_unsigned(x ^ y);
    case OPERATION_SHIFT_LEFT:
        return y > 63 ? cell_missing()
                      : multiply_wholes(whole_of(a), (struct whole){false, UINT64_C(1) << y});
    default:
        if (y > 63)
            return cell_missing();
        return x_negative ? cell_integer((int64_t) ~(~x >> y)) : cell_unsigned(x >> y);
    }
}

static struct cell apply_to_wholes(enum operation operation, const struct cell *a, const struct cell *b)
{
    struct whole x = whole_of(a), y = whole_of(b);
    switch (operation) {
    case OPERATION_ADD:
        return add_wholes(x, y);
    case OPERATION_SUBTRACT:
        return add_wholes(x, (struct whole){!y.negative, y.magnitude});
    case OPERATION_MULTIPLY:
        return multiply_wholes(x, y);
    case OPERATION_DIVIDE:
    case OPERATION_QUOTIENT:
        if (operation == OPERATION_DIVIDE && x.magnitude % y.magnitude)
            return apply_to_decimals(operation, decimal_of_cell(a), decimal_of_cell(b));
        return cell_of_whole(x.negative != y.negative, x.magnitude / y.magnitude);
    case OPERATION_REMAINDER:
        return cell_of_whole(x.negative, x.magnitude % y.magnitude);
    default:
        return apply_to_bits(operation, a, b);
    }
}

static struct cell apply_to_numbers(enum operation operation, const struct cell *a, const struct cell *b)
{
    if (a->kind == CELL_DECIMAL || b->kind == CELL_DECIMAL)
        return apply_to_decimals(operation, decimal_of_cell(a), decimal_of_cell(b));
    return apply_to_wholes(operation, a, b);
}

static struct cell round_to_time(struct cell nanoseconds)
{
    int64_t rounded = 0;
    if (nanoseconds.kind == CELL_MISSING || !decimal_to_integer(decimal_of_cell(&nanoseconds), 0, &rounded))
        return cell_missing();
    return cell_make(CELL_TIME, rounded);
}

static bool is_additive(enum operation operation)
{
    return operation == OPERATION_ADD || operation == OPERATION_SUBTRACT || operation == OPERATION_REMAINDER;
}

static struct cell apply_to_times(enum operation operation, struct cell a, struct cell b,
                                  const struct clock *clock)
{
    bool ratio = a.kind == b.kind && !is_additive(operation);
    if (is_additive(operation)) {
        int64_t x = 0, y = 0;
        if (!clock_convert(clock, &a, &x) || !clock_convert(clock, &b, &y))
            return cell_missing();
        if (operation == OPERATION_REMAINDER && y == 0)
            return cell_missing();
        a = cell_integer(x);
        b = cell_integer(y);
    }
    struct cell result = apply_to_numbers(operation, &a, &b);
    return ratio ? result : round_to_time(result);
}

static bool accepts_operands(enum operation operation, const struct cell *a, const struct cell *b)
{
    bool a_time = a->kind == CELL_TIME, b_time = b->kind == CELL_TIME;
    if (!(a_time || cell_is_number(a)) || !(b_time || cell_is_number(b)))
        return false;
    switch (operation) {
    case OPERATION_ADD:
    case OPERATION_SUBTRACT:
        return true;
    case OPERATION_MULTIPLY:
        return !(a_time && b_time);
    case OPERATION_DIVIDE:
        return a_time || !b_time;
    case OPERATION_QUOTIENT:
    case OPERATION_REMAINDER:
        return a->kind != CELL_DECIMAL && b->kind != CELL_DECIMAL && (a_time || !b_time);
    default:
        return cell_is_whole(a) && cell_is_whole(b);
    }
}

int arithmetic_apply(enum operation operation, const struct cell *a, const struct cell *b,
                     const struct clock *clock, struct cell *result, struct error *error)
{
    if (a->kind == CELL_MISSING || b->kind == CELL_MISSING) {
        *result = a->kind == CELL_MISSING ? *a : *b;
        return 0;
    }
    const char *symbol = operation_symbols[operation];
    if (!accepts_operands(operation, a, b))
        return fail(error, "`%s` cannot take %s and %s", symbol, cell_kind_names[a->kind],
                    cell_kind_names[b->kind]);
    if (operation >= OPERATION_DIVIDE && operation <= OPERATION_REMAINDER && b->integer == 0)
        return fail(error, "division by zero");
    bool timed = a->kind == CELL_TIME || b->kind == CELL_TIME;
    struct cell outcome =
        timed ? apply_to_times(operation, *a, *b, clock) : apply_to_numbers(operation, a, b);
    if (outcome.kind == CELL_MISSING) {
        char left[2 * NUMBER_ROOM], right[2 * NUMBER_ROOM];
        struct text x = cell_print(a, left), y = cell_print(b, right);
        return fail(error, "%.*s %s %.*s overflows", TEXT_ARGUMENTS(x), symbol, TEXT_ARGUMENTS(y));
    }
    *result = outcome;
    return 0;
}

static enum relation relation_of_sign(int sign)
{
    if (sign == 0)
        return RELATION_EQUAL;
    return sign < 0 ? RELATION_LESS : RELATION_GREATER;
}

static int compare_texts(struct text a, struct text b)
{
    int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* The sign of what a number loses as a decimal, which has no room for the last digit of 2^63 and above. */
static int rounding_of(const struct cell *number)
{
    uint64_t last = number->kind == CELL_UNSIGNED ? (uint64_t)number->integer % 10 : 0;
    return last >= 5 ? -1 : last > 0;
}

static int compare_numbers(const struct cell *a, const struct cell *b)
{
    if (a->kind == CELL_DECIMAL || b->kind == CELL_DECIMAL) {
        int order = decimal_compare(decimal_of_cell(a), decimal_of_cell(b));
        return order ? order : rounding_of(a) - rounding_of(b);
    }
    if (a->kind != b->kind)
        return a->kind == CELL_UNSIGNED ? 1 : -1;
    return (a->integer > b->integer) - (a->integer < b->integer);
}

enum relation arithmetic_relate(const struct cell *a, const struct cell *b, const struct clock *clock)
{
    int64_t x = 0, y = 0;
    if (a->kind == CELL_TEXT && b->kind == CELL_TEXT)
        return relation_of_sign(compare_texts(text_of_cell(a), text_of_cell(b)));
    if (cell_is_number(a) && cell_is_number(b))
        return relation_of_sign(compare_numbers(a, b));
    if (clock_convert(clock, a, &x) && clock_convert(clock, b, &y))
        return relation_of_sign((x > y) - (x < y));
    /* A number that overflows as a time lies beyond every time. */
    if (a->kind == CELL_TIME && cell_is_number(b))
        return whole_of(b).negative ? RELATION_GREATER : RELATION_LESS;
    if (b->kind == CELL_TIME && cell_is_number(a))
        return whole_of(a).negative ? RELATION_LESS : RELATION_GREATER;
    bool same = a->kind == b->kind && (a->kind == CELL_MISSING || a->integer == b->integer);
    return same ? RELATION_SAME : RELATION_UNRELATED;
}
