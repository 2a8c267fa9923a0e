#include "view/json.h"

#include "base/escape.h"
#include "base/number.h"

void add_key(struct buffer *out, const char *key)
{
    if (out->length > 0 && out->bytes[out->length - 1] != '[' && out->bytes[out->length - 1] != '{')
        buffer_append(out, ",", 1);
    if (key)
        buffer_printf(out, "\"%s\":", key);
}

void add_raw(struct buffer *out, const char *key, const char *text)
{
    add_key(out, key);
    buffer_append_string(out, text);
}

void add_flag(struct buffer *out, const char *key, bool flag)
{
    add_raw(out, key, flag ? "true" : "false");
}

void add_string(struct buffer *out, const char *key, const char *text)
{
    add_key(out, key);
    escape_json(out, text_of(text ? text : ""));
}

void add_number(struct buffer *out, const char *key, double number)
{
    add_key(out, key);
    char *digits = buffer_room(out, NUMBER_ROOM);
    if (!digits)
        return;
    struct decimal value;
    if (number >= 0 && number < 0x1p53 && (double)(int64_t)number == number)
        digits = print_unsigned(digits, (uint64_t)number);
    else
        digits = print_decimal(digits, decimal_from_double(number, &value) ? value : (struct decimal){0, 0});
    out->length = (size_t)(digits - out->bytes);
}

void add_numbers(struct buffer *out, const char *key, const double *numbers, size_t count)
{
    add_raw(out, key, "[");
    for (size_t i = 0; i < count; i++)
        add_number(out, NULL, numbers[i]);
    buffer_append_string(out, "]");
}

void add_notes(struct buffer *out, const struct report *report, bool with_routine)
{
    add_raw(out, "notes", "[");
    for (size_t i = 0; report && report_finding(report, i); i++) {
        const struct finding *finding = report_finding(report, i);
        if (finding->is_routine && !with_routine)
            continue;
        add_raw(out, NULL, "{");
        add_number(out, "count", finding->level == FINDING_NOTE ? 0 : (double)finding->count);
        add_string(out, "text", finding->what);
        buffer_append_string(out, "}");
    }
    buffer_append_string(out, "]");
}
