#include "base/table.h"

#include <stdlib.h>

#include "base/escape.h"

enum {
    COLUMN_GAP = 2,
    WIDEST_COLUMN = 72, /* a longer cell pushes its own row out, and not all the others */
};

void table_init(struct table *table, enum table_style style, const struct table_column *columns, size_t count)
{
    *table = (struct table){.style = style, .columns = columns, .column_count = count};
    for (size_t i = 0; i < count; i++)
        table_text(table, columns[i].title);
}

void table_release(struct table *table)
{
    buffer_release(&table->cells);
}

static void add_text(struct table *table, struct text text)
{
    if (table->style == TABLE_CSV)
        escape_csv(&table->cells, text);
    else
        escape_terminal(&table->cells, text);
    buffer_append(&table->cells, "", 1);
}

void table_text(struct table *table, const char *text)
{
    add_text(table, text_of(text));
}

void table_printf(struct table *table, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    add_text(table, buffer_text(&text));
    table->cells.failed |= text.failed;
    buffer_release(&text);
}

static void add_number(struct table *table, const char *digits, char *end)
{
    *end++ = '\0';
    buffer_append(&table->cells, digits, (size_t)(end - digits));
}

void table_unsigned(struct table *table, uint64_t value)
{
    char digits[NUMBER_ROOM];
    add_number(table, digits, print_unsigned(digits, value));
}

void table_fixed(struct table *table, int64_t value, int decimals)
{
    char digits[NUMBER_ROOM];
    add_number(table, digits, print_fixed(digits, value, decimals));
}

void table_decimal(struct table *table, struct decimal value)
{
    char digits[NUMBER_ROOM];
    add_number(table, digits, print_decimal(digits, value));
}

/* The common ranges of accents and of East Asian characters; wcwidth would need a locale. */
static size_t character_width(uint32_t character)
{
    static const uint32_t wide[][2] = {{0x1100, 0x115f},  {0x2e80, 0xa4cf}, {0xac00, 0xd7a3},
                                       {0xf900, 0xfaff},  {0xff00, 0xff60}, {0x1f300, 0x1faff},
                                       {0x20000, 0x3fffd}};
    if (character < wide[0][0])
        return character < 0x300 || character > 0x36f;
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        if (character >= wide[i][0] && character <= wide[i][1])
            return 2;
    }
    return 1;
}

static size_t text_width(struct text text)
{
    size_t width = 0;
    for (size_t at = 0; at < text.length;)
        width += character_width(text_next_character(text, &at));
    return width;
}

static struct text next_cell(const struct table *table, size_t *at)
{
    struct text cell = text_of(table->cells.bytes + *at);
    *at += cell.length + 1;
    return cell;
}

/* Blanks are owed until a cell follows, so that no line ends in them. */
static void render_aligned_row(const struct table *table, const size_t *widths, size_t *at,
                               struct buffer *out)
{
    size_t owed = 0;
    for (size_t column = 0; column < table->column_count && *at < table->cells.length; column++) {
        struct text cell = next_cell(table, at);
        size_t width = text_width(cell);
        size_t padding = width < widths[column] ? widths[column] - width : 0;
        size_t before = table->columns[column].numeric ? padding : 0;
        owed += before;
        if (cell.length) {
            buffer_printf(out, "%*s%s", (int)owed, "", cell.bytes);
            owed = 0;
        }
        owed += padding - before + COLUMN_GAP;
    }
    buffer_append_string(out, "\n");
}

static void render_aligned(const struct table *table, struct buffer *out)
{
    size_t *widths = calloc(table->column_count, sizeof *widths);
    if (!widths) {
        out->failed = true;
        return;
    }

    for (size_t at = 0, index = 0; at < table->cells.length; index++) {
        size_t width = text_width(next_cell(table, &at));
        size_t *widest = &widths[index % table->column_count];
        if (width > *widest && width <= WIDEST_COLUMN)
            *widest = width;
    }

    for (size_t at = 0; at < table->cells.length;)
        render_aligned_row(table, widths, &at, out);
    free(widths);
}

static void render_csv(const struct table *table, struct buffer *out)
{
    for (size_t at = 0, count = 1; at < table->cells.length; count++) {
        struct text cell = next_cell(table, &at);
        buffer_append(out, cell.bytes, cell.length);
        buffer_append_string(out, count % table->column_count ? "," : "\n");
    }
}

void table_render(struct table *table, struct buffer *out)
{
    if (table->cells.failed)
        out->failed = true;
    else if (table->style == TABLE_CSV)
        render_csv(table, out);
    else
        render_aligned(table, out);
    table->cells.length = 0;
}
