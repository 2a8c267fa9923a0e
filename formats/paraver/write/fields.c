#include "formats/paraver/write/fields.h"

#include "base/number.h"
#include "model/spell.h"

/* Roughly what the legend takes for a text besides its bytes. */
enum { TEXT_OVERHEAD = 160 };

static int number_text(struct field_writer *writer, uint32_t type, struct text text, int64_t *value)
{
    struct legend *legend = &writer->mapping->legend;
    const int64_t *known = legend_find_text(legend, type, text);
    if (known) {
        *value = *known;
        return 0;
    }
    size_t memory = writer->text_memory + text.length + TEXT_OVERHEAD;
    if (legend->types[type].text_count < TEXTS_OF_A_TYPE_LIMIT && memory <= TEXTS_MEMORY_LIMIT) {
        legend->types[type].text_count++;
        writer->text_memory = memory;
    } else {
        writer->unlabelled++;
        text = text_of("(other text)");
    }
    return legend_number_text(legend, type, text, value) ? fail_memory(writer->builder->error) : 0;
}

static int64_t convert_number(struct field_writer *writer, const struct field *field)
{
    const struct mapping *mapping = writer->mapping;
    const struct mapped_channel *channel = &mapping->channels[field->channel];
    if (channel->flags & CHANNEL_COMMUNICATORS) {
        bool exists = field->number > 0 && field->number <= mapping->definitions->communicator_count;
        return exists ? mapping->communicators[field->number] : 0;
    }
    struct decimal number = field_decimal(field);
    /* Where the channel states a precision, an integer has its decimals in it already, but a fraction does
     * not. */
    int32_t precision = mapping->definitions->channels[field->channel].precision;
    int32_t scale = number.exponent < 0 && precision > 0 ? precision : channel->scale;
    int64_t scaled = number.mantissa < 0 ? INT64_MIN : INT64_MAX;
    bool fits = decimal_to_integer(number, scale, &scaled);
    bool may_round = number.exponent + scale < 0;
    writer->clamped += !fits;
    writer->rounded += fits && may_round && decimal_compare((struct decimal){scaled, -scale}, number) != 0;
    return scaled;
}

static NEVER_INLINE int convert_field(struct field_writer *writer, const struct event *event,
                                      const struct field *field, struct line_pair *pair)
{
    const struct mapping *mapping = writer->mapping;
    if (field->type == FIELD_TEXT)
        return number_text(writer, pair->type, field_text(event, field), &pair->value);
    if (field->type == FIELD_VALUE)
        pair->value = mapping->values[field->number].number;
    else if (mapping->channels[field->channel].is_plain && field->exponent == 0)
        pair->is_unsigned = field->type == FIELD_UNSIGNED;
    else
        pair->value = convert_number(writer, field);
    return 0;
}

static ALWAYS_INLINE int write_pairs(struct field_writer *writer, const struct event *event,
                                     const struct field *fields, uint32_t count)
{
    const struct mapped_channel *channels = writer->mapping->channels;
    struct line_pair *pairs = builder_add_pairs(writer->builder, count);
    if (!pairs)
        return -1;
    for (uint32_t i = 0; i < count; i++) {
        const struct field *field = &fields[i];
        const struct mapped_channel *channel = &channels[field->channel];
        bool is_plain = channel->is_plain && field->type == FIELD_NUMBER && field->exponent == 0;
        pairs[i] = (struct line_pair){.value = field->number, .type = channel->type};
        if (UNLIKELY(!is_plain) && convert_field(writer, event, field, &pairs[i]))
            return -1;
    }
    for (uint32_t i = 0; UNLIKELY(writer->meter) && i < count; i++)
        pairs[i].type = mapping_meter_type(writer->mapping, writer->meter, pairs[i].type);
    return 0;
}

int fields_write(struct field_writer *writer, const struct event *event)
{
    for (uint32_t done = 0; done < event->field_count; done += LINE_PAIR_LIMIT) {
        uint32_t left = event->field_count - done;
        if (write_pairs(writer, event, event_fields(event) + done,
                        left < LINE_PAIR_LIMIT ? left : LINE_PAIR_LIMIT))
            return -1;
    }
    return 0;
}

int fields_write_point(struct field_writer *writer, const struct event *point)
{
    struct field field = point_as_field(point);
    return write_pairs(writer, point, &field, 1);
}

void fields_report(const struct field_writer *writer, struct report *report)
{
    report_count(report, FINDING_LEFT_OUT,
                 "numbers do not fit Paraver's 64-bit integers, and show as the nearest that does",
                 writer->clamped, NULL);
    report_count(report, ROUTINE_LEFT_OUT, "numbers are rounded to fit Paraver's 64-bit integers",
                 writer->rounded, NULL);
    report_count(report, FINDING_LEFT_OUT, "texts do not fit the value tables, and show as \"(other text)\"",
                 writer->unlabelled, NULL);
}
