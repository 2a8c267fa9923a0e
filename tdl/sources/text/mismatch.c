/* Explains why a line fits no record. */
#include "base/escape.h"
#include "tdl/sources/text/decode.h"

enum { SHOWN_BYTES = 60 };

static void put_quoted(struct buffer *out, struct text text)
{
    bool cut = text.length > SHOWN_BYTES;
    buffer_append_string(out, "\"");
    escape_terminal(out, (struct text){text.bytes, cut ? SHOWN_BYTES : text.length});
    buffer_append_string(out, cut ? "...\"" : "\"");
}

static const char *expected_of(const struct field_plan *field)
{
    switch (field->kind) {
    case KIND_INTEGER:
        return "an integer";
    case KIND_UNSIGNED:
        return "an integer from 0";
    case KIND_HEX:
        return "a hexadecimal number";
    case KIND_TIME:
        return "a time";
    case KIND_DATE:
        return field->syntax->date_format ? "a date in the described format"
                                          : "a date such as 2024-02-01T12:00:00";
    case KIND_DURATION:
        return "a duration such as 1-02:03:04";
    default:
        return "a number";
    }
}

static void put_cause(struct buffer *out, const struct mismatch *mismatch)
{
    buffer_append_string(out, " is ");
    put_quoted(out, mismatch->cell);
    if (mismatch->fault == FAULT_TYPE)
        buffer_printf(out, ", not %s", expected_of(mismatch->field));
    else if (mismatch->fault == FAULT_OVERFLOW && mismatch->field->kind == KIND_TIME)
        buffer_printf(out, ", which overflows as %s; see --time-unit", mismatch->field->clock.unit);
    else if (mismatch->fault == FAULT_OVERFLOW)
        buffer_append_string(out, ", which overflows 64 bits");
    else if (mismatch->fault == FAULT_AMBIGUOUS_NUMBER)
        buffer_append_string(out,
                             ", which is ambiguous: its mark may stand before decimals or between thousands; "
                             "save the numbers without thousands separators");
    else if (mismatch->fault == FAULT_AMBIGUOUS_DATE)
        buffer_append_string(out,
                             ", which is ambiguous: the day or the month may come first; for a table with "
                             "a header give --set dates=day-first or month-first, or else describe the "
                             "field as date \"%d/%m/%Y %T\"");
    else
        buffer_append_string(out, ", whose quote is not closed where the cell ends");
}

static void explain_near(const struct mismatch *mismatch, struct buffer *out)
{
    buffer_printf(out, "in record `%s`, ", mismatch->layout->plan->name);
    if (mismatch->fault == FAULT_SURPLUS) {
        buffer_append_string(out, "the line goes on after the last field: ");
        put_quoted(out, mismatch->cell);
        return;
    }
    if (mismatch->fault == FAULT_ABSENT && !mismatch->layout->plan->pattern)
        buffer_append_string(out, "the line ends before ");

    const char *name = mismatch->field ? mismatch->field->syntax->name : NULL;
    if (name)
        buffer_printf(out, "`%s`", name);
    else
        buffer_printf(out, "cell %zu", mismatch->progress + 1);
    if (mismatch->column.length && !(name && layouts_same_name(mismatch->column, text_of(name)))) {
        buffer_append_string(out, " in column ");
        put_quoted(out, mismatch->column);
    }

    if (mismatch->fault == FAULT_UNDECLARED)
        buffer_append_string(out, " is not among the fields that the trace has declared");
    else if (mismatch->fault == FAULT_EMPTY ||
             (mismatch->fault == FAULT_ABSENT && mismatch->layout->plan->pattern))
        buffer_append_string(out, " is empty");
    else if (mismatch->fault != FAULT_ABSENT)
        put_cause(out, mismatch);
}

static const struct record_plan *furthest_pattern(struct line_decoder *decoder, size_t *furthest)
{
    const struct source_plan *source = decoder->layouts->source;
    const struct record_plan *best = NULL;
    struct text line = decoder->stopped_at;
    line.length = line.length < 4096 ? line.length : 4096;
    for (const struct record_plan *plan = source->records; plan < source->records + source->record_count;
         plan++) {
        size_t reach = plan->pattern ? pattern_reach(plan->pattern, decoder->matcher, line) : 0;
        if (plan->pattern && (!best || reach > *furthest)) {
            best = plan;
            *furthest = reach;
        }
    }
    return best;
}

const struct place *mismatch_explain(struct line_decoder *decoder, struct buffer *out)
{
    const struct mismatch *mismatch = &decoder->mismatch;
    struct text line = decoder->stopped_at;
    if (mismatch->fault > FAULT_PATTERN) {
        explain_near(mismatch, out);
        return mismatch->field ? &mismatch->field->syntax->place
                               : &mismatch->layout->plan->declaration->place;
    }
    size_t reach = 0;
    const struct record_plan *nearest = furthest_pattern(decoder, &reach);
    buffer_append_string(out, decoder->layouts->has_declared ? "no record or declared layout fits "
                                                             : "no record fits ");
    put_quoted(out, line);
    if (!nearest)
        return &decoder->layouts->source->declaration->place;
    buffer_printf(out, "; the pattern of `%s` ", nearest->name);
    if (reach == line.length) {
        buffer_append_string(out, "expects more after it");
    } else {
        buffer_printf(out, "stops at column %zu, before ", reach + 1);
        put_quoted(out, (struct text){line.bytes + reach, line.length - reach});
    }
    return &nearest->declaration->place;
}
