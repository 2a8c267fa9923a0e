/* Rows of cells, laid out in aligned columns for people or as CSV. Text is made safe for either. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/buffer.h"
#include "base/number.h"

enum table_style { TABLE_ALIGNED, TABLE_CSV };

struct table_column {
    const char *title;
    bool numeric; /* aligned to the right */
};

struct table {
    enum table_style style;
    const struct table_column *columns; /* borrowed */
    size_t column_count;
    struct buffer cells; /* each with a terminator */
};

/* The titles are the first row. */
void table_init(struct table *table, enum table_style style, const struct table_column *columns,
                size_t count);
void table_release(struct table *table);

/* Each adds one cell; a full row starts the next. "" leaves a cell empty. */
void table_text(struct table *table, const char *text);
void table_printf(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_unsigned(struct table *table, uint64_t value);
/* value / 10^decimals */
void table_fixed(struct table *table, int64_t value, int decimals);
void table_decimal(struct table *table, struct decimal value);

/* Appends the rows to `out`, which fails if the table ever lacked memory, and forgets them: a
 * long CSV table can go out in pieces. */
void table_render(struct table *table, struct buffer *out);

#endif
