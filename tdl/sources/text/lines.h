/* Cuts text into records and cells. The text is followed by LINE_PADDING line feeds. */
#ifndef TDL_SOURCES_TEXT_LINES_H
#define TDL_SOURCES_TEXT_LINES_H

#include "tdl/syntax/tree.h"
#include "tdl/values/date.h"
#include "tdl/values/pattern.h"
#include "tdl/values/scratch.h"

enum { LINE_PADDING = 32, DATE_CELL_LIMIT = 6 };

enum byte_class {
    BYTE_BLANK = 1,
    BYTE_STOPS = 2,   /* may end a cell */
    BYTE_SPECIAL = 4, /* a cell that starts with it needs more than a scan to the next stop */
};

struct notation {
    unsigned char classes[256];
    struct text separator; /* empty for runs of blanks */
    struct text comment;
    char plain_separator; /* the one byte that usually stands between cells */
    char quote;
    bool comment_anywhere;
    bool regional_numbers; /* may have decimal commas and marks between thousands */
    bool decimal_comma;
    enum date_order date_order;
    bool hours_first; /* 10:30 is hours and minutes, not minutes and seconds */
    bool day_numbers; /* a plain time is a spreadsheet's number of days */
    const struct source_syntax *syntax;
    const struct pattern *continuation;
};

/* A NULL separator stands for runs of blanks. */
void notation_init(struct notation *notation, const struct source_syntax *syntax, const char *separator,
                   const struct pattern *continuation);

struct record_extent {
    const char *end; /* its last line feed, or the limit */
    int64_t lines;
    bool complete; /* more text could not make it longer */
};

/* For a notation with quotes that hold line ends, or with continued lines. */
MUST_CHECK int lines_measure(const struct notation *notation, struct matcher *matcher, const char *at,
                             const char *limit, struct record_extent *extent, struct error *error);
/* Sets `size` to that of the complete records at the start of `text`. */
MUST_CHECK int lines_complete(const struct notation *notation, struct matcher *matcher, struct text text,
                              size_t *size, struct error *error);

/* So many zero bytes in a row are damage, such as a page that never reached the disk. */
enum { HOLE_SIZE = 64 };

/* The first such run, or `limit`. */
const char *lines_find_hole(const char *at, const char *limit);

struct cell_cursor {
    const char *at, *end; /* `at` is past `end` once the last cell has been taken */
};

enum cell_found { CELL_NONE, CELL_FOUND, CELL_BADLY_QUOTED, CELL_NO_MEMORY };

/* A cell without its quotes and outer blanks. One with doubled quotes is copied to the scratch. */
enum cell_found lines_next_cell(const struct notation *notation, struct cell_cursor *cursor,
                                struct scratch *scratch, struct text *cell);
/* All that is left, as one cell. */
enum cell_found lines_rest(const struct notation *notation, struct cell_cursor *cursor, struct text *cell);
/* True if only blanks, empty cells or a comment are left. */
bool lines_at_end(const struct notation *notation, struct cell_cursor cursor);

static inline unsigned byte_class(const struct notation *notation, const char *at)
{
    return notation->classes[(unsigned char)*at];
}

#endif
