/* The values found so far in one object, and the record or the row that they become. */
#ifndef TDL_SOURCES_STRUCTURED_OBJECT_H
#define TDL_SOURCES_STRUCTURED_OBJECT_H

#include "tdl/sources/structured/plan.h"
#include "tdl/sources/text/lines.h"

enum { VALUE_SIZE_LIMIT = 16 << 20, OBJECT_SIZE_LIMIT = 128 << 20 };

enum scalar_kind {
    SCALAR_ABSENT,
    SCALAR_TEXT,
    SCALAR_DIGITS,  /* a number, as text */
    SCALAR_UNTYPED, /* text of a source that has no numbers of its own */
    SCALAR_BOOLEAN,
    SCALAR_INTEGER,
    SCALAR_UNSIGNED,
    SCALAR_REAL,
    SCALAR_SHORT_REAL, /* widened from a float */
    SCALAR_VARINT,     /* the wire types */
    SCALAR_FIXED_32,
    SCALAR_FIXED_64,
    SCALAR_OBJECT, /* only the extractor makes these two */
    SCALAR_ARRAY,
};

/* A value as its source has it. */
struct scalar {
    enum scalar_kind kind;
    uint32_t length;
    union {
        const char *bytes;
        size_t offset; /* in place of `bytes`, once it is in an object */
        int64_t integer;
        double real;
    };
};

/* `text` is at most VALUE_SIZE_LIMIT long, or else the value is refused. */
static inline struct scalar scalar_of_text(enum scalar_kind kind, struct text text)
{
    return (struct scalar){
        kind, text.length > VALUE_SIZE_LIMIT ? UINT32_MAX : (uint32_t)text.length, {text.bytes}};
}

static inline bool scalar_has_text(const struct scalar *scalar)
{
    return scalar->kind >= SCALAR_TEXT && scalar->kind <= SCALAR_UNTYPED;
}

/* Why an object is no record. */
struct misfit {
    struct buffer cause;
    const struct place *described;
};

struct row_list {
    struct buffer cells; /* packed */
    uint32_t rows;
    struct misfit misfit;
};

struct object {
    const struct object_plan *plan;
    struct scalar *slots;
    struct row_list *lists;
    size_t slot_capacity, list_capacity;
    struct buffer text;
    uint64_t ruled_out; /* candidates */
    bool is_too_large;
};

MUST_CHECK int object_begin(struct object *object, const struct object_plan *plan);
void object_set(struct object *object, int slot, struct scalar value);
/* Whether nothing that may follow could change the record, given that it holds other records. */
bool object_is_complete(const struct object *object);
void object_release(struct object *object);

enum fit {
    FIT_DONE,
    FIT_OTHER_KIND, /* a constant differs */
    FIT_LACKS,      /* a field is absent */
    FIT_WRONG,      /* a value is not of its field's type */
};

/* Appends the packed cells of one candidate. Otherwise it appends nothing, and explains in `misfit` if that
 * is not NULL. */
enum fit object_pack(const struct object *object, const struct candidate *candidate,
                     const struct notation *notation, struct buffer *out, struct misfit *misfit);

/* A packed cell is its kind, and then: nothing if missing; a length and the bytes of text; the number of rows
 * and their cells; a mantissa and an exponent; or an integer. */
void pack_cell(struct buffer *out, const struct cell *cell);
/* Of a list it reads only the number of rows. Text stays where it is. */
static inline const char *unpack_cell(const char *at, struct cell *cell)
{
    *cell = cell_make((unsigned char)*at++, 0);
    if (cell->kind == CELL_MISSING)
        return at;
    if (cell->kind == CELL_TEXT || cell->kind == CELL_LIST || cell->kind == CELL_DECIMAL) {
        memcpy(&cell->length, at, sizeof cell->length);
        at += sizeof cell->length;
    }
    if (cell->kind == CELL_TEXT) {
        cell->bytes = at;
        return at + cell->length;
    }
    if (cell->kind == CELL_LIST)
        return at;
    memcpy(&cell->integer, at, sizeof cell->integer);
    return at + sizeof cell->integer;
}

/* Gives what follows them, or NULL for a lack of memory. */
static inline const char *unpack_fields(const struct record_plan *record, const char *at, struct cell *cells,
                                        struct scratch *lists)
{
    for (size_t i = 0; i < record->cell_count; i++) {
        at = unpack_cell(at, &cells[i]);
        if (cells[i].kind != CELL_LIST)
            continue;
        size_t count = cells[i].length * record->list_widths[i];
        struct cell *items = scratch_take(lists, count * sizeof *items);
        if (!items)
            return NULL;
        for (size_t j = 0; j < count; j++)
            at = unpack_cell(at, &items[j]);
        cells[i].items = items;
    }
    return at;
}

#endif
