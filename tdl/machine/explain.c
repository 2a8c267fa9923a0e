#include "tdl/machine/explain.h"

#include "base/escape.h"

enum { ROWS_SHOWN = 32 };

static void put_quoted(struct buffer *out, const char *before, struct text text)
{
    buffer_printf(out, "%s\"", before);
    escape_terminal(out, text);
    buffer_append_string(out, "\"");
}

static void put_cell(struct machine *machine, const char *before, struct cell cell)
{
    char room[2 * NUMBER_ROOM];
    struct text text = cell.kind >= CELL_CONTAINER ? text_of(objects_name(machine->definitions, &cell))
                                                   : cell_print(&cell, room);
    if (cell.kind == CELL_TEXT || cell.kind >= CELL_CONTAINER)
        put_quoted(machine->explanation, before, text);
    else
        buffer_printf(machine->explanation, "%s%.*s", before, TEXT_ARGUMENTS(text));
}

static void put_list(struct machine *machine, const struct explanation_plan *field, const struct cell *list)
{
    struct buffer *out = machine->explanation;
    buffer_append_string(out, "[");
    for (size_t i = 0; i < list->length * field->width && i < ROWS_SHOWN * field->width; i++) {
        size_t column = i % field->width;
        if (i)
            buffer_append_string(out, column ? " " : ", ");
        if (field->columns[column])
            buffer_printf(out, "%s=", field->columns[column]);
        put_cell(machine, "", list->items[i]);
    }
    buffer_append_string(out, list->length > ROWS_SHOWN ? ", ...]" : "]");
}

void explain_record(struct machine *machine, const struct explanation_plan *record)
{
    char position[POSITION_ROOM];
    machine_print_position(machine, position);
    escape_terminal(machine->explanation, text_of(position));
    buffer_printf(machine->explanation, ": %s", record->record);
    for (const struct explanation_plan *field = record->next; field; field = field->next) {
        const struct cell *cell = &machine->registers[field->source];
        buffer_printf(machine->explanation, " %s=", field->name);
        if (cell->kind == CELL_LIST)
            put_list(machine, field, cell);
        else
            put_cell(machine, "", *cell);
    }
    buffer_append_string(machine->explanation, "\n");
}

static void put_handle(struct machine *machine, const char *before, enum cell_kind kind, uint32_t id)
{
    if (id)
        put_cell(machine, before, cell_handle(kind, id));
}

void explain_event(struct machine *machine, const struct event *event)
{
    buffer_printf(machine->explanation, "    %s", event_kind_names[event->kind]);
    if (event->kind == EVENT_COLLECTIVE)
        buffer_printf(machine->explanation, " %s",
                      collective_operation_names[event_collective(event)->operation]);
    if (event->kind == EVENT_REQUEST) {
        put_cell(machine, " ", cell_unsigned(event_request(event)->id));
        buffer_printf(machine->explanation, " %s", request_step_names[event_request(event)->step]);
    }
    put_handle(machine, " ", CELL_CHANNEL, event->channel);
    put_handle(machine, " = ", CELL_VALUE, event->value);
    if (event->kind == EVENT_POINT && event->channel && !event->value)
        put_cell(
            machine, " = ",
            cell_make(event->flags & EVENT_UNSIGNED ? CELL_UNSIGNED : CELL_INTEGER, *point_number(event)));
    put_handle(machine, " in ", CELL_CONTAINER, event->container);
    put_handle(machine, " on ", CELL_CONTAINER, event->cpu);
    put_cell(machine, event->kind == EVENT_INTERVAL ? " from " : " at ", cell_make(CELL_TIME, event->time));
    if (event->kind == EVENT_INTERVAL)
        put_cell(machine, " to ", cell_make(CELL_TIME, *interval_end(event)));
    if (event_is_link(event)) {
        const struct link *link = event_link(event);
        put_handle(machine, event->kind == EVENT_RECEIVE ? " from " : " to ", CELL_CONTAINER, link->peer);
        if (event->kind == EVENT_MESSAGE)
            put_cell(machine, " arrival ", cell_make(CELL_TIME, link->arrival.logical));
        put_cell(machine, " size ", cell_integer(link->size));
        put_cell(machine, " tag ", cell_integer(link->tag));
    }
    const struct field *field = event_fields(event);
    for (size_t i = 0; i < event->field_count; i++, field++) {
        struct cell value = cell_decimal((struct decimal){field->number, field->exponent});
        if (field->type == FIELD_TEXT)
            value = cell_text(field_text(event, field));
        if (field->type == FIELD_VALUE)
            value = cell_handle(CELL_VALUE, (uint32_t)field->number);
        if (field->type == FIELD_UNSIGNED)
            value = cell_unsigned((uint64_t)field->number);
        put_handle(machine, i ? ", " : " with ", CELL_CHANNEL, field->channel);
        put_cell(machine, field->type == FIELD_CHANGE ? " += " : " = ", value);
    }
    buffer_append_string(machine->explanation, "\n");
}

void explain_remark(struct machine *machine, const char *statement, struct text phrase)
{
    buffer_printf(machine->explanation, "    %s", statement);
    put_quoted(machine->explanation, " ", phrase);
    buffer_append_string(machine->explanation, "\n");
}

void explain_rejection(struct machine *machine)
{
    escape_terminal(machine->explanation, text_of(machine->error->text));
    buffer_append_string(machine->explanation, "\n");
}
