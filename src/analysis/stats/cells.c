#include "analysis/stats/cells.h"

#include <stdio.h>

#include "base/escape.h"

/* For four digits in all. */
static int decimals_for(double number)
{
    double size = number < 0 ? -number : number;
    return (size < 999.95) + (size < 99.995) + (size < 9.9995);
}

struct figure figure_of_time(double nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; nanoseconds >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        nanoseconds /= 1000;
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", unit ? decimals_for(nanoseconds) : 0, nanoseconds,
             units[unit]);
    return figure;
}

struct figure figure_of_amount(double amount, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t prefix = 0;
    for (; (amount >= 9999.5 || amount <= -9999.5 || (prefix && decimals_for(amount) == 0)) &&
           prefix + 1 < COUNT_OF(prefixes);
         prefix++)
        amount /= 1000;
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, prefix ? "%#.4g%s%s%s" : "%.4g%s%s%s", amount,
             prefix || *unit ? " " : "", prefixes[prefix], unit);
    return figure;
}

struct figure figure_of_count(uint64_t count)
{
    if (count >= 1000000)
        return figure_of_amount((double)count, "");
    struct figure figure;
    *print_unsigned(figure.text, count) = '\0';
    return figure;
}

void list_count(struct buffer *list, size_t count, const char *noun)
{
    if (count)
        buffer_printf(list, "%s%zu %s%s", list->length ? ", " : "", count, noun, plural(count));
}

/* The offset after `count` more characters. */
static size_t skip_characters(struct text text, size_t at, size_t count)
{
    for (; count && at < text.length; count--)
        text_next_character(text, &at);
    return at;
}

void table_elided(struct table *table, const char *text, size_t width)
{
    static const char dots[] = "...";
    struct text whole = text_of(text);
    size_t length = 0;
    for (size_t at = 0; at < whole.length; length++)
        text_next_character(whole, &at);
    if (width <= strlen(dots) || length <= width) {
        table_text(table, text);
        return;
    }
    size_t kept = width - strlen(dots);
    size_t head = skip_characters(whole, 0, kept - kept * 2 / 5);
    table_printf(table, "%.*s%s%s", (int)head, text, dots,
                 text + skip_characters(whole, head, length - kept));
}
