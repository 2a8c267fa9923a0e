#include "tdl/values/clock.h"

#include "base/wide.h"

const char *const clock_unit_names[] = {"seconds",     "milliseconds", "microseconds", "nanoseconds",
                                        "picoseconds", "minutes",      "hours",        NULL};

static const struct {
    const char *symbol;
    int scale;
    uint64_t multiplier;
} units[] = {{"s", 9, 1},   {"ms", 6, 1},   {"us", 3, 1},  {"ns", 0, 1},
             {"ps", -3, 1}, {"min", 9, 60}, {"h", 9, 3600}};

bool clock_of_unit(const char *unit, struct clock *clock)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(unit, clock_unit_names[i]) == 0 || strcmp(unit, units[i].symbol) == 0) {
            *clock = (struct clock){units[i].scale, units[i].multiplier, 1, clock_unit_names[i]};
            return true;
        }
    }
    return false;
}

bool clock_of_rate(const struct cell *per_second, struct clock *clock)
{
    if (!cell_is_number(per_second))
        return false;
    struct decimal rate = decimal_reduce(decimal_of_cell(per_second));
    if (rate.mantissa <= 0)
        return false;
    *clock = (struct clock){9 - rate.exponent, 1, (uint64_t)rate.mantissa, "ticks"};
    return true;
}

/* Moves a power of ten into a fraction, so that there is one rounding. Gives what did not fit. */
static int fold_power(int power, uint64_t *multiplier, uint64_t *divisor)
{
    for (; power > 0 && *multiplier <= UINT64_MAX / 10; power--)
        *multiplier *= 10;
    for (; power < 0 && *divisor <= UINT64_MAX / 10; power++)
        *divisor *= 10;
    return power;
}

static bool convert_ticks(const struct clock *clock, struct decimal ticks, int64_t *nanoseconds)
{
    if (clock_is_decimal(clock))
        return decimal_to_integer(ticks, clock->scale, nanoseconds);
    uint64_t multiplier = clock->multiplier, divisor = clock->divisor;
    int power = fold_power(ticks.exponent + clock->scale, &multiplier, &divisor);
    int64_t whole = 0;
    return decimal_to_integer((struct decimal){ticks.mantissa, 0}, power, &whole) &&
           multiply_divide(whole, multiplier, divisor, nanoseconds);
}

/* A decimal would round away the last digit. Only ticks shorter than a nanosecond can fit. */
static bool convert_large(const struct clock *clock, const struct cell *ticks, int64_t *nanoseconds)
{
    uint64_t multiplier = clock->multiplier, divisor = clock->divisor, rest = 0;
    if (fold_power(clock->scale, &multiplier, &divisor))
        return convert_ticks(clock, decimal_of_cell(ticks), nanoseconds);
    struct wide time = wide_divide(wide_product((uint64_t)ticks->integer, multiplier), divisor, &rest);
    time = wide_add(time, wide_of(rest >= divisor - rest));
    return !time.high && apply_sign(time.low, false, nanoseconds);
}

bool clock_convert(const struct clock *clock, const struct cell *cell, int64_t *nanoseconds)
{
    if (cell->kind == CELL_TIME ||
        (cell->kind == CELL_INTEGER && clock->scale == 0 && clock_is_decimal(clock))) {
        *nanoseconds = cell->integer;
        return true;
    }
    if (cell->kind == CELL_UNSIGNED)
        return convert_large(clock, cell, nanoseconds);
    return cell_is_number(cell) && convert_ticks(clock, decimal_of_cell(cell), nanoseconds);
}

bool clock_parse(const struct clock *clock, struct text number, int64_t *nanoseconds)
{
    if (clock_is_decimal(clock))
        return parse_scaled(number, clock->scale, nanoseconds);
    struct cell ticks = cell_parse_number(number);
    return clock_convert(clock, &ticks, nanoseconds);
}
