/* Which cell of a line goes to which field: by position, by a header, or as the trace declares. */
#ifndef TDL_SOURCES_TEXT_LAYOUTS_H
#define TDL_SOURCES_TEXT_LAYOUTS_H

#include <stdatomic.h>

#include "tdl/program.h"
#include "tdl/settings.h"
#include "tdl/sources/text/lines.h"
#include "tdl/values/dictionary.h"

/* The first four have a short way through the decoder for their usual spelling. */
enum step_kind {
    STEP_TEXT,
    STEP_INTEGER,
    STEP_TIME,
    STEP_LITERAL,
    STEP_FIELD,
    STEP_REPEATED,
    STEP_KEYS, /* the `key=value` cells that end a line */
    STEP_OTHER,
    STEP_SKIP
};

struct step {
    enum step_kind kind;
    int cell;
    bool takes_rest;
    bool shares_cell; /* with the next step, which reads the same text */
    int scale;        /* of a time */
    size_t integers;  /* how many steps from this one on put integers in neighbouring cells */
    const struct field_plan *field;
    struct text column, type, literal;
    struct step *parts; /* of one repetition, or the fields with keys */
    size_t part_count;
};

struct layout {
    const struct record_plan *plan; /* NULL for a declared one that no record describes */
    uint32_t record;
    struct step *steps;
    size_t step_count, other_count;
    int others_cell;
    bool has_gaps; /* fields that no step fills */
    bool takes_surplus;
    /* Unless a line must take the general way: the end of the steps for one cell each, and whether one for
     * all the rest follows. */
    const struct step *plain_end;
    bool repeats;
    const struct field_plan *undeclared;
    struct text id, name;
    uint64_t packed_id;
};

struct column {
    struct text name, type;
};

enum { DECLARED_SLOTS = 4096, DECLARED_LIMIT = 2000 };

struct layouts {
    struct notation notation;
    const struct source_plan *source;
    struct layout *fixed;                  /* one for each record; without a plan if it is not in use */
    const struct layout **candidates[256]; /* by a line's first byte, each ending with NULL */
    struct text header;                    /* a line that may come again, where files were joined */
    bool may_be_ignored[256]; /* by its first byte, a line may be blank, a comment or that header */
    bool has_declared, may_be_plain;

    /* Only ever added to, so other threads can decode with it meanwhile. */
    _Atomic(const struct layout *) declared[DECLARED_SLOTS];
    size_t declared_count;
    struct layout *open; /* being declared */
    struct column *columns;
    size_t column_count, column_capacity;

    struct arena arena;
};

struct layouts *layouts_create(const struct source_plan *source, struct error *error);
void layouts_destroy(struct layouts *layouts);
/* Call it once the notation is settled, with NULL columns if there is no header. */
MUST_CHECK int layouts_finish(struct layouts *layouts, const struct column *columns, size_t count,
                              struct settings settings, struct error *error);

/* The column of a field under a header, or -1. */
ptrdiff_t layouts_find_column(const struct field_plan *field, const struct column *columns, size_t count,
                              struct settings settings);
/* The first field that a header must have and lacks, or NULL. */
const struct field_plan *layouts_lacking(const struct record_plan *plan, const struct column *columns,
                                         size_t count, struct settings settings);
bool layouts_same_name(struct text a, struct text b);

/* For a line whose first byte `may_be_ignored`. False if that only came from the header. */
static inline bool layouts_may_ignore(const struct layouts *layouts, const char *at, const char *end)
{
    const struct notation *notation = &layouts->notation;
    return byte_class(notation, at) & BYTE_SPECIAL || *at == 0x1a || *at == notation->comment.bytes[0] ||
           text_starts_with((struct text){at, (size_t)(end - at)}, layouts->header);
}

static inline uint64_t layouts_pack_id(struct text id)
{
    return dictionary_pack_text(id.bytes,
                                id.length < DICTIONARY_SHORT_TEXT ? id.length : DICTIONARY_SHORT_TEXT);
}

/* The layout of an id, or NULL with `slot` where it would go. */
static inline const struct layout *layouts_find_declared(struct layouts *layouts, struct text id,
                                                         size_t *slot)
{
    uint64_t packed = layouts_pack_id(id);
    for (*slot = packed * UINT64_C(0x9e3779b97f4a7c15) >> 52;; *slot = (*slot + 1) % DECLARED_SLOTS) {
        const struct layout *layout = atomic_load_explicit(&layouts->declared[*slot], memory_order_acquire);
        if (!layout || (layout->packed_id == packed &&
                        (id.length < DICTIONARY_SHORT_TEXT || text_equals(layout->id, id))))
            return layout;
    }
}

#endif
