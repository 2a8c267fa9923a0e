/* Functions that make and convert numbers, times and colours. */
#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"
#include "tdl/values/date.h"

static struct cell number_of(const struct cell *value)
{
    if (value->kind == CELL_TEXT) {
        struct cell plain = cell_parse_number(text_of_cell(value));
        return plain.kind != CELL_MISSING ? plain : cell_parse_number(text_trim(text_of_cell(value)));
    }
    return cell_is_number(value) ? *value : cell_missing();
}

/* Blank text holds no value, so nothing is lost with it. */
static struct cell or_failure(struct cell result, const struct cell *argument,
                              enum conversion_failure failure)
{
    if (result.kind != CELL_MISSING ||
        (argument->kind == CELL_TEXT && !text_trim(text_of_cell(argument)).length))
        return result;
    return cell_failed(failure);
}

static int to_decimal(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    *result = or_failure(number_of(&arguments[0]), &arguments[0], FAILED_NUMBER);
    return 0;
}

static int to_integer(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    struct cell number = number_of(&arguments[0]);
    *result = or_failure(cell_is_whole(&number) ? number : cell_missing(), &arguments[0],
                         number.kind == CELL_MISSING ? FAILED_NUMBER : FAILED_INTEGER);
    return 0;
}

static int from_hex(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    *result =
        or_failure(cell_parse_hex(text_trim(text_of_cell(&arguments[0]))), &arguments[0], FAILED_INTEGER);
    return 0;
}

static struct cell time_if(bool converted, const int64_t *nanoseconds, const struct cell *argument)
{
    return converted ? cell_make(CELL_TIME, *nanoseconds) : or_failure(cell_missing(), argument, FAILED_TIME);
}

static int to_time(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct clock *clock = &machine->program->clock;
    int64_t time = 0;
    bool converted = arguments[0].kind == CELL_TEXT
                         ? time_parse(text_trim(text_of_cell(&arguments[0])), clock, machine->zone, &time)
                         : clock_convert(clock, &arguments[0], &time);
    *result = time_if(converted, &time, &arguments[0]);
    return 0;
}

static int to_date(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const char *format = arguments[1].kind == CELL_MISSING ? NULL : objects_string(machine, &arguments[1]);
    int64_t time = 0;
    if (arguments[1].kind != CELL_MISSING && !format)
        return -1;
    *result = time_if(date_parse(text_trim(text_of_cell(&arguments[0])), format, machine->zone, &time), &time,
                      &arguments[0]);
    return 0;
}

static int to_duration(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    int64_t time = 0;
    *result = time_if(duration_parse(text_trim(text_of_cell(&arguments[0])), &time), &time, &arguments[0]);
    return 0;
}

static int ticks(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct clock clock;
    int64_t time = 0;
    if (!clock_of_rate(&arguments[1], &clock))
        return machine_refuse(machine, "a clock's rate is a positive number");
    *result = time_if(clock_convert(&clock, &arguments[0], &time), &time, &arguments[0]);
    return result->kind == CELL_MISSING ? machine_refuse(machine, "the time overflows") : 0;
}

static int nanoseconds(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    int64_t time = 0;
    bool fits = clock_convert(&machine->program->clock, &arguments[0], &time);
    *result = fits ? cell_integer(time) : cell_failed(FAILED_RANGE);
    return 0;
}

/* Of a missing value and another, the other, which suits a running extreme. */
static int extreme(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    enum relation wanted =
        strcmp(machine->call->function->name, "min") == 0 ? RELATION_LESS : RELATION_GREATER;
    bool second = arguments[0].kind == CELL_MISSING ||
                  arithmetic_relate(&arguments[1], &arguments[0], &machine->program->clock) == wanted;
    *result = arguments[second];
    return 0;
}

static int absolute(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct cell sign = cell_integer(arguments[0].kind != CELL_UNSIGNED && arguments[0].integer < 0 ? -1 : 1);
    return arithmetic_apply(OPERATION_MULTIPLY, &arguments[0], &sign, &machine->program->clock, result,
                            machine->error);
}

static int rounded(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    int64_t whole = 0;
    *result = arguments[0];
    if (arguments[0].kind == CELL_DECIMAL)
        *result = decimal_to_integer(decimal_of_cell(&arguments[0]), 0, &whole) ? cell_integer(whole)
                                                                                : cell_failed(FAILED_RANGE);
    return 0;
}

static int scaled(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct decimal number = decimal_of_cell(&arguments[0]);
    if (arguments[1].kind != CELL_INTEGER || arguments[1].integer > EXPONENT_LIMIT ||
        arguments[1].integer < -EXPONENT_LIMIT)
        return machine_refuse(machine, "a power of ten is at most %d", EXPONENT_LIMIT);
    number.exponent += (int32_t)arguments[1].integer;
    *result =
        arguments[1].integer ? or_failure(cell_decimal(number), &arguments[0], FAILED_RANGE) : arguments[0];
    return 0;
}

static int rgb(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    if ((uint64_t)(arguments[0].integer | arguments[1].integer | arguments[2].integer) < 256)
        *result = cell_integer(arguments[0].integer << 16 | arguments[1].integer << 8 | arguments[2].integer);
    return 0;
}

static struct cell colour_by_name(struct text name)
{
    static const struct {
        const char *name;
        int32_t colour;
    } names[] = {{"black", 0x000000},  {"white", 0xffffff},  {"red", 0xff0000},     {"green", 0x00ff00},
                 {"blue", 0x0000ff},   {"yellow", 0xffff00}, {"magenta", 0xff00ff}, {"cyan", 0x00ffff},
                 {"orange", 0xffa500}, {"purple", 0xa020f0}, {"pink", 0xffc0cb},    {"brown", 0xa52a2a},
                 {"gray", 0xbebebe},   {"grey", 0xbebebe}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equals_any_case(name, text_of(names[i].name)))
            return cell_integer(names[i].colour);
    size_t mark = name.length && name.bytes[0] == '#';
    return name.length == mark + 6 ? cell_parse_hex((struct text){name.bytes + mark, 6}) : cell_missing();
}

/* Three parts from 0 to 1, or from 0 to 255 if any is above 1. A fourth is an opacity. */
static struct cell colour_by_parts(struct text text)
{
    int64_t thousandths[3], full = 1000, colour = 0;
    size_t end = 0;
    for (size_t i = 0; i < COUNT_OF(thousandths); i++) {
        while (end < text.length && strchr(" \t,", text.bytes[end]))
            end++;
        size_t begin = end;
        while (end < text.length && !strchr(" \t,", text.bytes[end]))
            end++;
        if (!parse_scaled((struct text){text.bytes + begin, end - begin}, 3, &thousandths[i]) ||
            thousandths[i] < 0)
            return cell_missing();
        full = thousandths[i] > 1000 ? 255000 : full;
    }
    for (size_t i = 0; i < COUNT_OF(thousandths); i++)
        colour = colour << 8 | (thousandths[i] < full ? (thousandths[i] * 255 + full / 2) / full : 255);
    return cell_integer(colour);
}

static int colour(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    struct text text = text_trim(text_of_cell(&arguments[0]));
    *result = colour_by_parts(text);
    if (result->kind == CELL_MISSING)
        *result = colour_by_name(text);
    return 0;
}

static int nearest(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct dictionary *table = &machine->tables[arguments[0].integer];
    const struct cell *found = NULL;
    if (!table->sorted) {
        if (machine->leader || machine_spend(machine, 20 * (int64_t)table->capacity))
            return -1;
        machine_will_change(machine, store_of_table(machine->program, (size_t)arguments[0].integer));
    }
    if (dictionary_nearest(table, &arguments[1], &found))
        return fail_memory(machine->error);
    return found ? machine_borrow(machine, result, found) : 0;
}

const struct function number_functions[] = {
    {"int", "a", TYPE_INTEGER, to_integer},
    {"decimal", "a", TYPE_NUMBER, to_decimal},
    {"hex", "t", TYPE_INTEGER, from_hex},
    {"time", "a", TYPE_TIME, to_time},
    {"date", "t|t", TYPE_TIME, to_date},
    {"duration", "t", TYPE_TIME, to_duration},
    {"ticks", "nn", TYPE_TIME, ticks},
    {"nanoseconds", "n", TYPE_INTEGER, nanoseconds},
    {"min", "AA", TYPE_QUANTITY | TYPE_TEXT, extreme},
    {"max", "AA", TYPE_QUANTITY | TYPE_TEXT, extreme},
    {"abs", "n", TYPE_QUANTITY, absolute},
    {"round", "n", TYPE_INTEGER | TYPE_TIME, rounded},
    {"scaled", "ni", TYPE_NUMBER, scaled},
    {"rgb", "iii", TYPE_INTEGER, rgb},
    {"colour", "t", TYPE_INTEGER, colour},
    {"nearest", "Ti", TYPE_ANY, nearest, EFFECT_READS_TABLE},
    {0},
};
