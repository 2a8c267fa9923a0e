/* The parts of the language that have no opcode of their own. */
#include "io/path.h"
#include "tdl/machine/deferred.h"
#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"

enum { CONSTANTS_LIMIT = 64 << 20 };

/* The second argument is the register of the first group. */
static int match_pattern(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct pattern *pattern = machine->call->detail;
    int found = machine_match(machine, pattern, text_of_cell(&arguments[0]), 0);
    struct cell *groups = machine->registers + arguments[1].integer;
    for (size_t group = 0; found >= 0 && group < pattern_group_count(pattern); group++)
        groups[group] = found ? pattern_group(pattern, machine->matcher, group) : cell_missing();
    *result = cell_integer(found);
    return found < 0 ? -1 : 0;
}

/* A list, an index from either end, the list's width and a column. */
static int list_item(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    int64_t rows = arguments[0].length,
            row = arguments[1].integer < 0 ? rows + arguments[1].integer : arguments[1].integer;
    if (arguments[1].kind == CELL_INTEGER && row >= 0 && row < rows)
        *result = arguments[0].items[row * arguments[2].integer + arguments[3].integer];
    return 0;
}

/* An empty list with room for OP_APPEND. */
static int make_list(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct cell *items = machine_allocate(machine, (size_t)arguments[0].integer * sizeof *items);
    *result = cell_list(items, 0);
    return items ? 0 : -1;
}

static int look_up_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct cell *found =
        dictionary_find(&machine->tables[arguments[0].integer], arguments + 2, machine->call->count - 2);
    return found ? machine_borrow(machine, result, found) : 0;
}

static int put_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    machine_will_change(machine, store_of_table(machine->program, (size_t)arguments[0].integer));
    return dictionary_put(&machine->tables[arguments[0].integer], arguments + 2, machine->call->count - 2,
                          &arguments[1], &machine->budget, machine->error);
}

/* In a row, a field that is text has its offset in place of its address. */
static int make_row(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    size_t count = machine->call->count, offset = count * sizeof *arguments, size = offset;
    for (size_t i = 0; i < count; i++)
        size += arguments[i].kind == CELL_TEXT ? arguments[i].length : 0;
    char *bytes = machine_allocate(machine, size);
    if (!bytes)
        return -1;
    for (size_t i = 0; i < count; i++) {
        struct cell field = arguments[i];
        if (field.kind == CELL_TEXT) {
            memcpy(bytes + offset, text_of_cell(&field).bytes, field.length);
            field.integer = (int64_t)offset;
            offset += field.length;
        }
        memcpy(bytes + i * sizeof field, &field, sizeof field);
    }
    *result = cell_text((struct text){bytes, size});
    return 0;
}

static int list_rows(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct dictionary *table = &machine->tables[arguments[0].integer];
    size_t mark = scratch_mark(&machine->scratch);
    *result = cell_list(dictionary_rows(table, &machine->scratch), table->count);
    if (!result->items)
        return fail(machine->error, "the table is too large to walk");
    return machine_spend(machine, (int64_t)(table->capacity + (scratch_mark(&machine->scratch) - mark) / 4));
}

/* Makes a constant's text outlast the run that computed it. */
static int keep_value(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    *result = arguments[0];
    if (result->kind != CELL_TEXT)
        return 0;
    if (machine->arena.total > CONSTANTS_LIMIT)
        return fail(machine->error, "the constants hold more than %d MB of text", CONSTANTS_LIMIT >> 20);
    result->bytes = arena_copy(&machine->arena, text_of_cell(result));
    return result->bytes ? 0 : fail_memory(machine->error);
}

static int defer_record(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments, (void)result;
    if (machine->replaying)
        return machine_refuse(machine, "the record is deferred twice; test `deferred` first");
    return deferred_add(machine);
}

/* A code, and what a table has for it. */
static int interpret_token(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    *result = arguments[1];
    for (const struct pair *entry = machine->call->detail; entry && result->kind == CELL_MISSING;
         entry = entry->next)
        if (entry->key->literal.kind == CELL_INTEGER && arguments[0].kind == CELL_INTEGER
                ? entry->key->literal.integer == arguments[0].integer
                : arithmetic_relate(&entry->key->literal, &arguments[0], &machine->program->clock) ==
                      RELATION_EQUAL)
            *result = entry->value->literal;
    return result->kind == CELL_MISSING ? machine_print(machine, &arguments[0], result) : 0;
}

static int flag_names(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct buffer names = {0};
    for (const struct pair *flag = machine->call->detail; flag; flag = flag->next)
        if ((uint64_t)arguments[0].integer >> flag->key->literal.integer & 1)
            buffer_printf(&names, "%s%s", names.length ? "|" : "", flag->value->name);
    int status =
        names.failed ? fail_memory(machine->error) : machine_copy_text(machine, buffer_text(&names), result);
    buffer_release(&names);
    return status;
}

static bool is_negative(const struct cell *number)
{
    return number->kind != CELL_UNSIGNED && number->integer < 0;
}

/* Whether a distance is at most a sixteenth of the period: a line out of order, rather than a whole turn. */
static bool is_slight(const struct cell *distance, const struct cell *period)
{
    struct decimal sixteenfold =
        decimal_multiply(decimal_of_cell(distance), (struct decimal){is_negative(distance) ? -16 : 16, 0});
    return decimal_compare(sixteenfold, decimal_of_cell(period)) <= 0;
}

/* Turns the difference of two readings into the ticks between them. */
static int cross_wrap(struct machine *machine, const struct cell *period, bool has_wrapped,
                      struct cell *ticks)
{
    if (is_negative(ticks))
        return is_slight(ticks, period) ? 0 : machine_calculate(machine, OPERATION_ADD, ticks, period, ticks);
    /* Just after a wrap, a line may still come from just before it. */
    struct cell back = cell_integer(0);
    if (has_wrapped && machine_calculate(machine, OPERATION_SUBTRACT, ticks, period, &back))
        return -1;
    if (is_negative(&back) && is_slight(&back, period))
        *ticks = back;
    return 0;
}

/* The ticks since the last reading of a counter that wraps. It keeps that reading under a key of its own. */
static int unwrap(struct machine *machine, struct cell *keys, const struct cell *period, struct cell *ticks)
{
    const struct cell *last = dictionary_find(&machine->clocks, keys, 3), reading = *ticks;
    const struct cell *total = dictionary_find(&machine->clocks, keys, 2);
    if (last && machine_calculate(machine, OPERATION_SUBTRACT, &reading, last, ticks))
        return -1;
    if (last && total && period->kind != CELL_MISSING) {
        bool has_wrapped = arithmetic_relate(total, last, &machine->program->clock) == RELATION_GREATER;
        if (cross_wrap(machine, period, has_wrapped, ticks))
            return -1;
    }
    if (last && is_negative(ticks) && !machine->noted_disorder) {
        char position[POSITION_ROOM];
        machine_print_position(machine, position);
        report_note(
            machine->run->report,
            "times that go back by at most 1/16 of their period are taken as out of order (first: %s)",
            position);
        machine->noted_disorder = true;
    }
    return dictionary_put(&machine->clocks, keys, 3, &reading, &machine->budget, machine->error);
}

/* Fields of one name run on one clock, whichever record they are in. */
static int accumulate(struct machine *machine, const struct field_syntax *field, const struct cell *arguments,
                      struct cell *ticks)
{
    struct cell keys[] = {cell_text(text_of(field->name)), arguments[1].kind ? arguments[1] : cell_integer(0),
                          cell_integer(0)};
    if (!field->relative && unwrap(machine, keys, &arguments[2], ticks))
        return -1;
    const struct cell *total = dictionary_find(&machine->clocks, keys, 2);
    if (total && machine_calculate(machine, OPERATION_ADD, total, ticks, ticks))
        return -1;
    return dictionary_put(&machine->clocks, keys, 2, ticks, &machine->budget, machine->error);
}

/* Ticks as they were read, the key of their clock, its period and its rate. */
static int finish_time(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct field_syntax *field = machine->call->detail;
    struct clock clock = field->unit.unit ? field->unit : machine->program->clock;
    struct cell ticks = arguments[0];
    int64_t time = 0;
    if ((field->relative || field->wraps) &&
        (machine->leader || accumulate(machine, field, arguments, &ticks)))
        return -1;
    if (field->rate && !clock_of_rate(&arguments[3], &clock))
        return machine_refuse(machine, "the rate of `%s` is no positive number", field->name);
    if (!clock_convert(&clock, &ticks, &time))
        return machine_refuse(machine, "the time `%s` overflows; is the unit really %s?", field->name,
                              clock.unit);
    *result = cell_make(CELL_TIME, time);
    return 0;
}

static int begin_segment(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments, (void)result;
    dictionary_release(&machine->clocks, &machine->budget);
    return 0;
}

static int record_position(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments;
    *result = machine->position.file ? cell_integer(machine->position.number) : cell_missing();
    return 0;
}

static int is_deferred(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments;
    *result = cell_integer(machine->replaying);
    return 0;
}

static int is_unterminated(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments;
    *result = cell_integer(machine->unterminated);
    return 0;
}

static int file_path(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments;
    bool whole = strcmp(machine->call->function->name, "file.path") == 0;
    if (machine->path)
        *result = cell_text(text_of(whole ? machine->path : path_name(machine->path)));
    return 0;
}

const struct function language_commands[] = {
    {"matches", "ti", TYPE_INTEGER, match_pattern},
    {"item", "liii", 0, list_item},
    {"list", "i", TYPE_LIST, make_list},
    {"look up", "iA*", TYPE_ANY, look_up_command, EFFECT_READS_TABLE},
    {"put", "iA*", 0, put_command, EFFECT_CHANGES_TABLE},
    {"row", "A*", TYPE_TEXT, make_row},
    {"rows", "i", TYPE_LIST, list_rows, EFFECT_READS_TABLE},
    {"keep", "A", TYPE_ANY, keep_value, EFFECT_IN_ORDER},
    {"defer", "", 0, defer_record, EFFECT_IN_ORDER},
    {"token", "aA", TYPE_TEXT, interpret_token},
    {"flag names", "i", TYPE_TEXT, flag_names},
    {"time", "nAAA", TYPE_TIME, finish_time},
    {"segment", "", 0, begin_segment, EFFECT_IN_ORDER},
    {"position", "", TYPE_INTEGER, record_position, EFFECT_READS_POSITION},
    {"deferred", "", TYPE_INTEGER, is_deferred},
    {"file.path", "", TYPE_TEXT, file_path},
    {"file.name", "", TYPE_TEXT, file_path},
    {"file.unterminated", "", TYPE_INTEGER, is_unterminated, EFFECT_IN_ORDER},
    {0},
};
