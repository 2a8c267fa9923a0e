#include "tdl/sources/text/layouts.h"

#include <stdlib.h>

#include "base/array.h"
#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"

enum { COLUMN_LIMIT = 1000 };

struct layouts *layouts_create(const struct source_plan *source, struct error *error)
{
    struct layouts *layouts = calloc(1, sizeof *layouts);
    if (!layouts) {
        fail_memory(error);
        return NULL;
    }
    const struct source_syntax *syntax = source->declaration->source;
    layouts->source = source;
    notation_init(&layouts->notation, syntax, syntax->finds_separator ? "," : syntax->separator,
                  source->continuation);
    return layouts;
}

void layouts_destroy(struct layouts *layouts)
{
    if (!layouts)
        return;
    arena_release(&layouts->arena);
    free(layouts->columns);
    free(layouts);
}

static char folded(char byte)
{
    if (byte == ' ' || byte == '-')
        return '_';
    return (char)(byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte);
}

bool layouts_same_name(struct text a, struct text b)
{
    for (size_t i = 0; a.length == b.length && i < a.length; i++)
        if (folded(a.bytes[i]) != folded(b.bytes[i]))
            return false;
    return a.length == b.length;
}

static ptrdiff_t find_named(struct text name, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_equals(name, columns[i].name))
            return (ptrdiff_t)i;
    for (size_t i = 0; i < count; i++)
        if (layouts_same_name(name, columns[i].name))
            return (ptrdiff_t)i;
    return -1;
}

static ptrdiff_t find_given(const struct cell *given, const struct column *columns, size_t count)
{
    if (given->kind == CELL_TEXT)
        return find_named(text_of_cell(given), columns, count);
    return given->kind == CELL_INTEGER && given->integer >= 1 && given->integer <= (int64_t)count
               ? given->integer - 1
               : -1;
}

static const char *chosen_column(const struct field_plan *field, struct settings settings)
{
    if (!field->syntax->name || field->kind == KIND_OTHERS)
        return NULL;
    return settings_find(settings, text_of("column"), text_of(field->syntax->name));
}

ptrdiff_t layouts_find_column(const struct field_plan *field, const struct column *columns, size_t count,
                              struct settings settings)
{
    const struct field_syntax *syntax = field->syntax;
    const char *chosen = chosen_column(field, settings);
    ptrdiff_t index = -1;
    if (chosen) {
        struct cell number = cell_parse_integer(text_of(chosen));
        index = find_named(text_trim(text_of(chosen)), columns, count);
        return index >= 0 ? index : find_given(&number, columns, count);
    }
    for (const struct expression *given = syntax->columns; given && index < 0; given = given->next)
        index = find_given(&given->literal, columns, count);
    return syntax->columns || !syntax->name || field->kind == KIND_OTHERS
               ? index
               : find_named(text_of(syntax->name), columns, count);
}

const struct field_plan *layouts_lacking(const struct record_plan *plan, const struct column *columns,
                                         size_t count, struct settings settings)
{
    for (const struct field_plan *field = plan->fields; field < plan->fields + plan->field_count; field++) {
        const struct field_syntax *syntax = field->syntax;
        bool needed =
            (!syntax->optional && field->kind != KIND_OTHERS && (syntax->name || syntax->columns)) ||
            chosen_column(field, settings);
        if (needed && layouts_find_column(field, columns, count, settings) < 0)
            return field;
    }
    return NULL;
}

static void plan_step(const struct notation *notation, const struct field_plan *field, struct step *step)
{
    const struct field_syntax *syntax = field->syntax;
    *step =
        (struct step){.kind = STEP_FIELD, .cell = field->cell, .field = field, .scale = field->clock.scale};
    if (syntax->constants && !syntax->name && field->kind == KIND_TEXT && !syntax->prefix && !syntax->rest) {
        step->kind = STEP_LITERAL;
        step->literal = text_of_cell(&syntax->constants->literal);
    }
    if (syntax->constants || syntax->prefix || syntax->rest || field->cell == NO_CELL ||
        (syntax->optional && notation->syntax->missing_words) || notation->separator.length > 1)
        return;
    if (field->kind == KIND_TEXT || field->kind == KIND_NAME)
        step->kind = STEP_TEXT;
    else if (field->kind == KIND_INTEGER || field->kind == KIND_UNSIGNED || field->kind == KIND_DECIMAL)
        step->kind = STEP_INTEGER;
    else if (field->kind == KIND_TIME && clock_is_decimal(&field->clock) && step->scale >= 0 &&
             step->scale <= 9 && !notation->decimal_comma && !notation->day_numbers)
        step->kind = STEP_TIME;
}

/* `positions` has each field's column, or -1. Without `columns`, the cells in between are skipped. */
static void plan_column(struct layouts *layouts, struct layout *layout, const ptrdiff_t *positions,
                        const struct column *columns, size_t column, bool last)
{
    struct step *first = &layout->steps[layout->step_count];
    for (size_t i = 0; i < layout->plan->field_count; i++) {
        const struct field_plan *field = &layout->plan->fields[i];
        if (positions[i] != (ptrdiff_t)column)
            continue;
        struct step *step = &layout->steps[layout->step_count++];
        plan_step(&layouts->notation, field, step);
        step->column = columns ? columns[column].name : text_of("");
        step->takes_rest = last && field->syntax->rest;
        if (step != first) {
            step[-1].shares_cell = true;
            step[-1].kind = step->kind = STEP_FIELD;
        }
    }
    if (first != &layout->steps[layout->step_count])
        return;
    bool other = columns && layout->others_cell != NO_CELL;
    *first = (struct step){.kind = other ? STEP_OTHER : STEP_SKIP, .cell = NO_CELL};
    first->column = columns ? columns[column].name : text_of("");
    first->type = columns ? columns[column].type : text_of("");
    layout->other_count += other;
    layout->step_count++;
}

static int plan_repetition(struct layouts *layouts, struct step *step)
{
    const struct field_plan *field = step->field;
    step->kind = STEP_REPEATED;
    step->part_count = field->kind == KIND_GROUP ? field->child_count : 1;
    step->parts = arena_allocate(&layouts->arena, step->part_count * sizeof *step->parts);
    if (!step->parts)
        return -1;
    for (size_t i = 0; i < step->part_count; i++)
        plan_step(&layouts->notation, field->kind == KIND_GROUP ? &field->children[i] : field,
                  &step->parts[i]);
    if (field->kind != KIND_GROUP)
        step->parts->cell = 0;
    return 0;
}

static int plan_keys(struct layouts *layouts, struct layout *layout)
{
    const struct record_plan *plan = layout->plan;
    struct step step = {.kind = STEP_KEYS, .cell = layout->others_cell};
    for (size_t i = 0; i < plan->field_count; i++) {
        if (!plan->fields[i].syntax->keys)
            continue;
        if (!step.parts)
            step.parts = arena_allocate(&layouts->arena, (plan->field_count - i) * sizeof *step.parts);
        if (!step.parts)
            return -1;
        plan_step(&layouts->notation, &plan->fields[i], &step.parts[step.part_count++]);
    }
    if (step.parts)
        layout->steps[layout->step_count++] = step;
    return 0;
}

static ptrdiff_t position_after(const struct field_plan *field, ptrdiff_t previous)
{
    for (const struct expression *given = field->syntax->columns; given; given = given->next)
        if (given->literal.kind == CELL_INTEGER)
            return given->literal.integer - 1;
    return field->kind == KIND_OTHERS || field->syntax->keys ? -1 : previous + 1;
}

static bool is_plain(const struct step *step)
{
    return step->kind <= STEP_LITERAL || step->kind == STEP_SKIP;
}

static void count_integers(struct step *steps, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        bool goes_on = i + 1 < count && steps[i + 1].cell == steps[i].cell + 1;
        steps[i].integers = steps[i].kind == STEP_INTEGER ? 1 + (goes_on ? steps[i + 1].integers : 0) : 0;
    }
}

static void plan_plain_lines(struct layout *layout)
{
    count_integers(layout->steps, layout->step_count);
    const struct step *step = layout->steps, *end = step + layout->step_count;
    while (step < end && is_plain(step))
        step++;
    layout->repeats = step + 1 == end && step->kind == STEP_REPEATED && step->cell != NO_CELL &&
                      step->field && step->part_count == step->field->width;
    for (size_t i = 0; layout->repeats && i < step->part_count; i++)
        layout->repeats = is_plain(&step->parts[i]);
    if (layout->repeats)
        count_integers(step->parts, step->part_count);
    layout->plain_end = (step == end || layout->repeats) && !layout->undeclared ? step : NULL;
}

static int plan_steps(struct layouts *layouts, struct layout *layout, const struct column *columns,
                      size_t count, struct settings settings)
{
    const struct record_plan *plan = layout->plan;
    ptrdiff_t *positions = arena_allocate(&layouts->arena, (plan->field_count + 1) * sizeof *positions),
              previous = -1;
    if (!positions)
        return -1;
    layout->others_cell = NO_CELL;
    for (size_t i = 0; i < plan->field_count; i++) {
        const struct field_plan *field = &plan->fields[i];
        positions[i] =
            columns ? layouts_find_column(field, columns, count, settings) : position_after(field, previous);
        layout->takes_surplus |= !columns && positions[i] > previous + 1;
        layout->has_gaps |= positions[i] < 0 && field->kind != KIND_OTHERS;
        layout->others_cell = field->kind == KIND_OTHERS ? field->cell : layout->others_cell;
        previous = positions[i] >= 0 ? positions[i] : previous;
        count = !columns && (size_t)(previous + 1) > count ? (size_t)(previous + 1) : count;
    }
    layout->steps = arena_allocate(&layouts->arena, (count + plan->field_count + 1) * sizeof *layout->steps);
    if (!layout->steps)
        return -1;
    for (size_t column = 0; column < count; column++)
        plan_column(layouts, layout, positions, columns, column, column + 1 == count);
    for (struct step *step = layout->steps; step < layout->steps + layout->step_count; step++)
        if (step->field && step->field->syntax->repeated && plan_repetition(layouts, step))
            return -1;
    if (plan_keys(layouts, layout))
        return -1;
    plan_plain_lines(layout);
    return 0;
}

/* A quoted or blank first byte says nothing of the first cell. */
static bool may_start_with(const struct layouts *layouts, const struct layout *layout, unsigned char byte)
{
    const struct field_plan *field = layout->step_count ? layout->steps[0].field : NULL;
    if (!field || field->syntax->optional || layouts->notation.classes[byte] & BYTE_SPECIAL)
        return true;
    if (field->syntax->prefix && field->syntax->prefix[0])
        return byte == (unsigned char)field->syntax->prefix[0];
    for (const struct expression *constant = field->syntax->constants; constant; constant = constant->next)
        if (constant->literal.kind != CELL_TEXT || !constant->literal.length ||
            byte == (unsigned char)constant->literal.bytes[0])
            return true;
    return !field->syntax->constants;
}

static int list_candidates(struct layouts *layouts)
{
    const struct notation *notation = &layouts->notation;
    size_t records = layouts->source->record_count;
    for (unsigned byte = 0; byte < COUNT_OF(layouts->candidates); byte++) {
        const struct layout **next =
            arena_allocate(&layouts->arena, (records + 1) * sizeof(const struct layout *));
        if (!next)
            return -1;
        layouts->candidates[byte] = next;
        layouts->may_be_ignored[byte] =
            notation->classes[byte] & BYTE_SPECIAL || byte == 0x1a ||
            byte == (unsigned char)notation->comment.bytes[0] ||
            (layouts->header.length && byte == (unsigned char)layouts->header.bytes[0]);
        for (const struct layout *layout = layouts->fixed; layout < layouts->fixed + records; layout++)
            if (layout->plan && may_start_with(layouts, layout, (unsigned char)byte))
                *next++ = layout;
    }
    return 0;
}

int layouts_finish(struct layouts *layouts, const struct column *columns, size_t count,
                   struct settings settings, struct error *error)
{
    const struct source_plan *source = layouts->source;
    layouts->fixed = arena_allocate(&layouts->arena, source->record_count * sizeof *layouts->fixed);
    if (!layouts->fixed)
        return fail_memory(error);
    for (uint32_t i = 0; i < source->record_count; i++) {
        const struct record_plan *plan = &source->records[i];
        layouts->has_declared |= plan->declaration->is_declared;
        if (plan->declaration->is_declared ||
            (columns && !plan->pattern && layouts_lacking(plan, columns, count, settings)))
            continue;
        layouts->fixed[i] = (struct layout){.plan = plan, .record = i};
        if (!plan->pattern && plan_steps(layouts, &layouts->fixed[i], columns, count, settings))
            return fail_memory(error);
        layouts->may_be_plain |= layouts->fixed[i].plain_end != NULL;
    }
    const struct notation *notation = &layouts->notation;
    layouts->may_be_plain = (layouts->may_be_plain || layouts->has_declared) && !notation->continuation &&
                            notation->separator.length <= 1;
    return list_candidates(layouts) ? fail_memory(error) : 0;
}

static int copy_layout_name(struct machine *machine, const struct cell *cell, struct text *text)
{
    *text = (struct text){arena_copy(&machine->layouts->arena, text_of_cell(cell)), cell->length};
    if (cell->length > NAME_LENGTH_LIMIT / COLUMN_LIMIT)
        return machine_refuse(machine, "a name in a layout is longer than %d bytes",
                              NAME_LENGTH_LIMIT / COLUMN_LIMIT);
    return text->bytes ? 0 : fail_memory(machine->error);
}

static int declare_record(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    struct layouts *layouts = machine->layouts;
    size_t slot = 0;
    if (!layouts || layouts->open)
        return machine_refuse(machine, "a layout begins inside another");
    if (layouts_find_declared(layouts, text_of_cell(&arguments[1]), &slot))
        return machine_refuse(machine, "the layout id \"%.*s\" is declared twice",
                              TEXT_ARGUMENTS(text_of_cell(&arguments[1])));
    if (layouts->declared_count++ == DECLARED_LIMIT)
        return fail(machine->error, "a trace may declare at most %d layouts", DECLARED_LIMIT);
    struct layout *layout = arena_allocate(&layouts->arena, sizeof *layout);
    if (!layout)
        return fail_memory(machine->error);
    if (copy_layout_name(machine, &arguments[0], &layout->name) ||
        copy_layout_name(machine, &arguments[1], &layout->id))
        return -1;
    for (uint32_t i = 0; i < layouts->source->record_count; i++) {
        const struct record_plan *plan = &layouts->source->records[i];
        if (plan->declaration->is_declared && text_is(layout->name, plan->name)) {
            layout->plan = plan;
            layout->record = i;
        }
    }
    layout->packed_id = layouts_pack_id(layout->id);
    layouts->open = layout;
    layouts->column_count = 0;
    return 0;
}

static int declare_field(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    struct layouts *layouts = machine->layouts;
    if (!layouts || !layouts->open)
        return machine_refuse(machine, "a field is declared outside any layout");
    if (layouts->column_count == COLUMN_LIMIT)
        return machine_refuse(machine, "a layout may have at most %d fields", COLUMN_LIMIT);
    if (ARRAY_RESERVE(layouts->columns, layouts->column_capacity, layouts->column_count + 1))
        return fail_memory(machine->error);
    struct column *column = &layouts->columns[layouts->column_count];
    if (copy_layout_name(machine, &arguments[0], &column->name) ||
        copy_layout_name(machine, &arguments[1], &column->type))
        return -1;
    layouts->column_count++;
    return 0;
}

/* A layout that lacks a field is refused only when a line uses it; producers declare some that
 * they never write. */
static int declare_end(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments, (void)result;
    static const struct column no_columns[1];
    struct layouts *layouts = machine->layouts;
    struct layout *layout = layouts ? layouts->open : NULL;
    size_t slot = 0;
    if (!layout)
        return machine_refuse(machine, "a layout ends that has not begun");
    const struct column *columns = layouts->columns ? layouts->columns : no_columns;
    layouts->open = NULL;
    if (layout->plan) {
        layout->undeclared =
            layouts_lacking(layout->plan, columns, layouts->column_count, (struct settings){0});
        if (plan_steps(layouts, layout, columns, layouts->column_count, (struct settings){0}))
            return fail_memory(machine->error);
    }
    layouts_find_declared(layouts, layout->id, &slot);
    atomic_store_explicit(&layouts->declared[slot], layout, memory_order_release);
    return 0;
}

const struct function layout_commands[] = {
    {"declare record", "tt", 0, declare_record, EFFECT_IN_ORDER},
    {"declare field", "tt", 0, declare_field, EFFECT_IN_ORDER},
    {"declare end", "", 0, declare_end, EFFECT_IN_ORDER},
    {0},
};
