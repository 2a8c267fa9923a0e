/* What the first rows of a table show: its columns' types, and a delimited file's separator and header. */
#ifndef TDL_GUESS_SAMPLE_H
#define TDL_GUESS_SAMPLE_H

#include "tdl/sources/text/header.h"

enum { SAMPLE_ROW_LIMIT = 400 };

struct sampled_column {
    struct text header;      /* empty if the file has none */
    enum field_kind kind;    /* text, integer, decimal, date or duration */
    const char *date_format; /* of a date that spans several cells */
    bool has_gaps;
    struct decimal *numbers; /* of each row, for any kind but text */
    struct text *cells;
    size_t distinct;
};

struct sample {
    const char *source; /* "json" or "sqlite"; NULL for text */
    struct text place;  /* of such a source's records: a path or a table */
    bool has_other_places;

    const char *separator; /* NULL for runs of blanks */
    bool has_long_dates;   /* which span several cells */
    bool has_header, has_comments, has_missing_words;
    size_t title_lines; /* above the first row of a file with no header */
    struct sampled_column *columns;
    size_t column_count, row_count;
    struct scratch scratch;
};

/* The words that stand for no value; ends with NULL. */
extern const char *const sample_missing_words[];

/* `text` is padded as lines.h says, and outlives the sample. */
MUST_CHECK int sample_take(struct sample *sample, struct text text, struct error *error);

/* Builds a sample cell by cell instead. The caller counts each row once it is whole. These give -1, or NULL
 * bytes, when memory runs out. */
MUST_CHECK int sample_add(struct sample *sample, struct text header, struct text cell);
void sample_classify(struct sample *sample);
struct text sample_keep(struct sample *sample, struct text text);

void sample_release(struct sample *sample);

#endif
