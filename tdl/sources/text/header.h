/* Finds the header of a table, and with it the separator, the decimal mark and the order of dates. */
#ifndef TDL_SOURCES_TEXT_HEADER_H
#define TDL_SOURCES_TEXT_HEADER_H

#include "tdl/sources/text/layouts.h"

struct header {
    size_t size;            /* of the text up to the first row; 0 without a header */
    int64_t lines;          /* in that text */
    int64_t titles;         /* lines above the header that are not blank */
    const char *doubt;      /* a guess about the numbers that the user should hear of, or NULL */
    const char *time_doubt; /* likewise about the times */
    bool needs_unit;        /* unless all times in the first rows are dates or carry their unit */
    bool may_be_days;       /* those times look like a spreadsheet's numbers for dates */
    size_t named_fields;    /* that have a column; also on failure */
    bool has_row;           /* in one of the first rows, the required fields have values of their types */
};

/* Settles the notation and finishes the layouts from the first lines, which are padded as lines.h says.
 * On failure `lines` is that of the likeliest header. */
MUST_CHECK int header_read(struct layouts *layouts, bool unit_assumed, struct text sample,
                           struct settings settings, struct header *header, struct error *error);

/* The separators that `separator auto` tries; ends with NULL. */
extern const char *const header_separators[];

enum { HEADER_COLUMN_LIMIT = 16384, HEADER_LINE_LIMIT = 200 };

/* The cells of the record at `*at`, in the scratch, or NULL if it is full. Moves `at` to the next record. */
struct column *header_split(const struct notation *notation, const char **at, const char *limit,
                            struct scratch *scratch, size_t *count);

#endif
