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

static bool lacks_prefix(const struct mismatch *mismatch)
{
    const char *prefix =
        mismatch->fault == FAULT_CONSTANT && mismatch->field ? mismatch->field->syntax->prefix : NULL;
    return prefix && !text_starts_with(mismatch->cell, text_of(prefix));
}

static void put_constants(struct buffer *out, const struct field_syntax *field)
{
    char room[2 * NUMBER_ROOM];
    for (const struct expression *constant = field->constants; constant; constant = constant->next) {
        buffer_append_string(out, constant == field->constants ? ", not " : " or ");
        put_quoted(out, cell_print(&constant->literal, room));
    }
}

static void put_cause(struct buffer *out, const struct mismatch *mismatch)
{
    buffer_append_string(out, " is ");
    put_quoted(out, mismatch->cell);
    if (mismatch->fault == FAULT_QUOTE || !mismatch->field)
        buffer_append_string(out, ", whose quote is not closed where the cell ends");
    else if (lacks_prefix(mismatch))
        buffer_printf(out, ", which lacks the prefix `%s`", mismatch->field->syntax->prefix);
    else if (mismatch->fault == FAULT_CONSTANT)
        put_constants(out, mismatch->field->syntax);
    else if (mismatch->fault == FAULT_TYPE)
        buffer_printf(out, ", not %s", expected_of(mismatch->field));
    else if (mismatch->fault == FAULT_OVERFLOW && mismatch->field->kind == KIND_TIME)
        buffer_printf(out, ", which overflows as %s; see --time-unit", mismatch->field->clock.unit);
    else if (mismatch->fault == FAULT_OVERFLOW)
        buffer_append_string(out, ", which overflows 64 bits");
    else if (mismatch->fault == FAULT_AMBIGUOUS_NUMBER)
        buffer_append_string(out,
                             ", which is ambiguous: its mark may stand before decimals or between thousands; "
                             "save the numbers without thousands separators");
    else
        buffer_append_string(out,
                             ", which is ambiguous: the day or the month may come first; for a table with "
                             "a header give --set dates=day-first or month-first, or else describe the "
                             "field as date \"%d/%m/%Y %T\"");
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

/* The decoder leaves each record at its first fault, which says little about which one was meant. */
static struct fit find_best_fit(struct line_decoder *decoder)
{
    const struct layouts *layouts = decoder->layouts;
    const struct mismatch *first = &decoder->mismatch;
    struct fit best = {0};
    bool is_certain = first->fault > FAULT_PATTERN &&
                      (first->layout->plan->pattern || first->layout->plan->declaration->is_declared);
    if (is_certain || layouts->notation.syntax->header != HEADER_NONE)
        return (struct fit){*first, first->fault > FAULT_PATTERN || lacks_prefix(first)};
    for (const struct layout *layout = layouts->fixed;
         layout < layouts->fixed + layouts->source->record_count; layout++) {
        if (!layout->plan || layout->plan->pattern)
            continue;
        struct fit fit = line_decoder_try(decoder, layout);
        if (fit.faults && fit.first.fault != FAULT_FATAL && (!best.faults || fit.score > best.score))
            best = fit;
    }
    /* A pattern that matches the line is nearer still. */
    bool has_other_constant = first->fault == FAULT_CONSTANT && first->field && first->layout->plan->pattern;
    return has_other_constant && best.faults != 1 ? (struct fit){*first, 1} : best;
}

static const struct place *place_of(const struct mismatch *mismatch)
{
    return mismatch->field ? &mismatch->field->syntax->place : &mismatch->layout->plan->declaration->place;
}

/* Whether a pattern that stops at `stop` got past the cell at which the other record fails. */
static bool gets_further(const char *stop, const struct fit *fit)
{
    const struct text *cell = &fit->first.cell;
    return fit->faults > 1 && fit->first.fault != FAULT_ABSENT &&
           (uintptr_t)stop > (uintptr_t)(cell->bytes + cell->length);
}

const struct place *mismatch_explain(struct line_decoder *decoder, struct buffer *out)
{
    const struct place *source = &decoder->layouts->source->declaration->place;
    if (decoder->mismatch.fault == FAULT_HOLE) {
        buffer_append_string(out, "the text has a run of zero bytes here, so the file is damaged");
        return NULL;
    }
    struct text line = decoder->stopped_at;
    struct fit fit = find_best_fit(decoder);
    size_t reach = 0;
    const struct record_plan *nearest = furthest_pattern(decoder, &reach);
    bool is_near = fit.faults && (fit.first.fault > FAULT_PATTERN || lacks_prefix(&fit.first));
    if (is_near && !(nearest && gets_further(line.bytes + reach, &fit))) {
        explain_near(&fit.first, out);
        return place_of(&fit.first);
    }
    buffer_append_string(out, decoder->layouts->has_declared ? "no record or declared layout fits "
                                                             : "no record fits ");
    put_quoted(out, line);
    if (fit.faults == 1 && fit.first.field && fit.first.field->syntax->constants &&
        !decoder->layouts->has_declared) {
        buffer_append_string(out, "; ");
        explain_near(&fit.first, out);
        return place_of(&fit.first);
    }
    if (!nearest)
        return source;
    buffer_printf(out, "; the pattern of `%s` ", nearest->name);
    if (reach == line.length) {
        buffer_append_string(out, "expects more after it");
    } else {
        buffer_printf(out, "stops at column %zu, before ", reach + 1);
        put_quoted(out, (struct text){line.bytes + reach, line.length - reach});
    }
    return &nearest->declaration->place;
}
