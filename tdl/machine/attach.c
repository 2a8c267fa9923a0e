/* The fields of an event. */
#include <stdlib.h>

#include "base/array.h"
#include "tdl/machine/machine.h"

void pending_forget_totals(struct pending *pending, struct dictionary_budget *budget)
{
    dictionary_release(&pending->totals, budget);
    memset(pending->found, 0, sizeof pending->found);
}

void pending_release(struct pending *pending, struct dictionary_budget *budget)
{
    free(pending->attributes.items);
    free(pending->readings.items);
    buffer_release(&pending->texts);
    dictionary_release(&pending->totals, budget);
}

static void fill_number(struct field *field, const struct cell *number)
{
    field->number = number->integer;
    field->exponent = (int16_t)(number->kind == CELL_DECIMAL ? number->exponent : 0);
    field->type = number->kind == CELL_UNSIGNED ? FIELD_UNSIGNED : FIELD_NUMBER;
}

static NEVER_INLINE int fill_any(struct machine *machine, struct field *field, const struct cell *value,
                                 bool changes)
{
    const struct channel *channel = &machine->definitions->channels[field->channel];
    bool is_number = cell_is_number(value) || value->kind == CELL_TIME;
    if (channel->kind != CHANNEL_EVENT && channel->kind != CHANNEL_COUNTER && channel->kind != CHANNEL_GAUGE)
        return machine_refuse(machine, "`%s` is a %s, which cannot be a field", channel->name,
                              channel_kind_names[channel->kind]);
    if (changes && (channel->kind != CHANNEL_GAUGE || value->kind == CELL_UNSIGNED))
        return machine_refuse(machine, "`+=` changes a gauge by less than 2^63, and cannot change `%s`",
                              channel->name);
    if (channel->kind != CHANNEL_EVENT && !is_number)
        return machine_refuse(machine, "a reading of `%s` is a number, not %s", channel->name,
                              cell_kind_names[value->kind]);
    if (is_number || value->kind == CELL_COMMUNICATOR) {
        fill_number(field, value);
        field->type = changes ? FIELD_CHANGE : field->type;
        return 0;
    }
    if (value->kind != CELL_VALUE || machine->definitions->values[value->integer].channel != field->channel) {
        struct buffer *texts = &machine->pending.texts;
        struct cell text;
        if (machine_print(machine, value, &text))
            return -1;
        if (texts->length + text.length > EVENT_SIZE_LIMIT)
            return machine_refuse(machine, "the fields of an event hold more than %d MB",
                                  EVENT_SIZE_LIMIT >> 20);
        field->type = FIELD_TEXT;
        field->text.offset = (uint32_t)texts->length;
        field->text.length = text.length;
        buffer_append(texts, text_of_cell(&text).bytes, text.length);
        return texts->failed ? fail_memory(machine->error) : machine_spend(machine, text.length / 16);
    }
    field->number = value->integer;
    field->type = FIELD_VALUE;
    return 0;
}

static NEVER_INLINE int make_room(struct machine *machine, struct field_list *list)
{
    if (list->count >= UINT16_MAX)
        return machine_refuse(machine, "an event has more than %d fields", UINT16_MAX);
    return ARRAY_RESERVE(list->items, list->capacity, list->count + 1) ? fail_memory(machine->error) : 0;
}

int emit_attach(struct machine *machine, const struct cell *channel, const struct cell *value, bool changes)
{
    if (value->kind == CELL_MISSING)
        return 0;
    if (UNLIKELY(channel->kind != CELL_CHANNEL))
        return machine_refuse(machine, "the channel of a field is %s", cell_kind_names[channel->kind]);
    struct pending *pending = &machine->pending;
    enum channel_kind kind = machine->definitions->channels[channel->integer].kind;
    struct field_list *list = kind == CHANNEL_EVENT ? &pending->attributes : &pending->readings;
    if (UNLIKELY(list->count == list->capacity) && make_room(machine, list))
        return -1;
    struct field *field = &list->items[list->count];
    *field = (struct field){.number = value->integer, .channel = (uint32_t)channel->integer};
    bool plain = value->kind == CELL_INTEGER && !changes && kind != CHANNEL_STATE && kind != CHANNEL_LINK;
    if (!plain && fill_any(machine, field, value, changes))
        return -1;
    list->count++;
    return 0;
}

static struct cell cell_of_reading(const struct field *field)
{
    if (field->type == FIELD_UNSIGNED)
        return cell_unsigned((uint64_t)field->number);
    return field->exponent
               ? (struct cell){.integer = field->number, .exponent = field->exponent, .kind = CELL_DECIMAL}
               : cell_integer(field->number);
}

/* False unless both totals are integers, and in order. */
static ALWAYS_INLINE bool count_plainly(struct field *field, struct cell *last)
{
    int64_t total = field->number;
    if (field->type != FIELD_NUMBER || field->exponent || last->kind != CELL_INTEGER || last->integer < 0 ||
        total < last->integer)
        return false;
    field->number = total - last->integer;
    last->integer = total;
    return true;
}

static NEVER_INLINE int count_since_last(struct machine *machine, struct field *field, uint32_t container)
{
    if (machine->head_start)
        return -1;
    struct cell key = cell_integer((int64_t)container << 24 | field->channel), total = cell_of_reading(field),
                count = cell_missing();
    struct cell *last = dictionary_find(&machine->pending.totals, &key, 1);
    if (UNLIKELY(!last)) {
        memset(machine->pending.found, 0, sizeof machine->pending.found);
        *field = (struct field){.channel = field->channel};
        return dictionary_put(&machine->pending.totals, &key, 1, &total, &machine->budget, machine->error);
    }
    machine->pending.found[field->channel % FOUND_TOTALS] =
        (struct found_total){last, container, field->channel};
    if (count_plainly(field, last))
        return 0;
    bool goes_down = arithmetic_relate(&total, last, &machine->program->clock) == RELATION_LESS;
    if (!goes_down && machine_calculate(machine, OPERATION_SUBTRACT, &total, last, &count))
        return -1;
    /* A total that went below 0 in unsigned arithmetic seems to leap up. */
    if (goes_down || count.kind == CELL_UNSIGNED) {
        machine_count(machine, FINDING_REPAIRED, "readings of a cumulative counter go down, and count as 0",
                      1);
        *field = (struct field){.channel = field->channel};
    } else {
        fill_number(field, &count);
    }
    *last = total;
    return 0;
}

static ALWAYS_INLINE int take_reading(struct machine *machine, struct field *field, uint32_t container)
{
    if (!machine->objects.habits[field->channel].cumulative)
        return 0;
    const struct found_total *found = &machine->pending.found[field->channel % FOUND_TOTALS];
    bool is_known = found->container == container && found->channel == field->channel;
    return is_known && count_plainly(field, found->total) ? 0 : count_since_last(machine, field, container);
}

int emit_fields(struct machine *machine, struct event *event, bool all)
{
    struct pending *pending = &machine->pending;
    struct field_list *fields = &pending->attributes;
    if (all && pending->readings.count) {
        fields = &pending->readings;
        for (size_t i = 0; i < fields->count; i++)
            if (take_reading(machine, &fields->items[i], event->container))
                return -1;
        for (size_t i = 0; i < pending->attributes.count; i++) {
            if (make_room(machine, fields))
                return -1;
            fields->items[fields->count++] = pending->attributes.items[i];
        }
        pending->attributes.count = 0;
    }
    if (fields->count &&
        !batch_attach(machine->batch, event, fields->items, fields->count, buffer_text(&pending->texts)))
        return machine_refuse(machine, "the fields of an event do not fit in %d MB", EVENT_SIZE_LIMIT >> 20);
    fields->count = 0;
    pending->texts.length = 0;
    return 0;
}
