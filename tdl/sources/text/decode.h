/* Lines to records. It needs no state from earlier lines, so any thread can decode any chunk. */
#ifndef TDL_SOURCES_TEXT_DECODE_H
#define TDL_SOURCES_TEXT_DECODE_H

#include "tdl/sources/text/convert.h"
#include "tdl/sources/text/layouts.h"

/* How near a line came to being a record. */
struct mismatch {
    enum fault fault;
    const struct layout *layout;
    const struct field_plan *field;
    struct text column, cell;
    size_t progress;
};

struct tally {
    uint64_t count;
    int64_t first_line;
};

/* Keeps a chunk's records within a core's cache, and bounds them where lines are tiny. */
enum { CELL_LIMIT = 96 << 10 };

struct line_decoder {
    struct layouts *layouts;
    struct matcher *matcher;
    struct scratch scratch;
    bool skips_unmatched; /* only counts lines that fit no record */

    const char *at, *limit; /* the text that is left */
    int64_t line;           /* lines before `at` */
    const char *hole;       /* the next run of zero bytes, or `limit`; NULL for new text */
    const char *scanned;    /* where the text starts that `marks` is of */
    struct buffer marks;

    /* What the last call gave: records as in a record_block, and counts. */
    struct cell *cells;
    size_t cell_count;
    struct tally surplus, unmatched;

    /* Set if it stopped at a line that fits nothing, which `at` is still before. */
    bool stopped;
    struct mismatch mismatch;
    struct text stopped_at;
    const char *after_stop;
    int64_t stopped_lines;
    struct error error;
};

/* Decodes until the text ends, the cells are many, or a line fits no record. */
void line_decoder_run(struct line_decoder *decoder);
void line_decoder_release(struct line_decoder *decoder);

/* How well the line at which it stopped fits a record, if faults are read past. */
struct fit {
    struct mismatch first;
    unsigned faults;
    int score;
};

/* For a record that is read by position. */
struct fit line_decoder_try(struct line_decoder *decoder, const struct layout *layout);

/* Explains in `out` why the line at which it stopped fits nothing, and gives the place of the nearest record,
 * or NULL.
 */
const struct place *mismatch_explain(struct line_decoder *decoder, struct buffer *out);

#endif
