/* Turns a walk through a structure into packed records. A reader enters each member or element, gives its
 * value or walks what it holds, and leaves it. */
#ifndef TDL_SOURCES_STRUCTURED_EXTRACTOR_H
#define TDL_SOURCES_STRUCTURED_EXTRACTOR_H

#include "tdl/sources/structured/kinds.h"
#include "tdl/sources/structured/object.h"
#include "tdl/sources/structured/queue.h"

enum node_kind {
    NODE_SCALAR,
    NODE_ATTRIBUTE, /* a scalar that is never a record; its key starts with `@` */
    NODE_OBJECT,
    NODE_ARRAY,
    NODE_MIXED, /* may have both a value and members, as an element of XML does */
};

enum packed_kind { PACKED_RECORD, PACKED_MALFORMED, PACKED_UNMATCHED };

/* A packed record is this, its cells, and its path as one more. In place of the cells, the two kinds that are
 * no record have their cause. */
struct packed_head {
    int64_t position;
    union {
        uint32_t record;
        const struct place *described;
    };
    uint32_t size;         /* of it all */
    unsigned kind : 2;     /* a packed_kind */
    unsigned nesting : 30; /* the records around it */
};

struct extractor {
    /* The reader sets these before it enters a value or reports damage. A label replaces the path, and
     * a negative position is not shown. */
    int64_t position;
    const char *label;

    const struct source_plan *source;
    struct notation notation;
    struct record_queue queue;
    struct buffer path, packed;
    struct misfit misfit;
    struct walk_level *levels;
    struct path_match *matches;
    struct open_object **objects;
    size_t depth, match_count, object_count;
    size_t level_capacity, match_capacity, object_capacity;
    struct open_object *record; /* the innermost */
    uint32_t nesting;           /* how many are open */
    bool has_met_path;          /* of a record, if only as an empty array */
};

void extractor_init(struct extractor *extractor, const struct source_plan *source, const struct run *run);
void extractor_release(struct extractor *extractor);

/* A lack of memory in these shows when records are taken from the queue. */

/* The key is ignored in an array and at the top. Gives what is wanted. If that is nothing, the value is not
 * entered: skip it, and do not leave it. */
unsigned extractor_enter(struct extractor *extractor, struct text key, enum node_kind kind);
/* Of what was entered last and is not yet left. */
void extractor_value(struct extractor *extractor, struct scalar value);
void extractor_leave(struct extractor *extractor);
/* The three in one, for a scalar. Give an absent one too in an array, where it takes an index. */
void extractor_scalar(struct extractor *extractor, struct text key, struct scalar value);
/* For a reader whose records all have the same members. Within one, this gives a handle for extractor_member,
 * or NULL if the key needs extractor_scalar. */
const struct path_node *extractor_find_member(const struct extractor *extractor, struct text key);
void extractor_member(struct extractor *extractor, const struct path_node *member, struct scalar value);
/* After damage, leaves all levels past `depth`. Unfinished records are dropped, unless they hold others. */
void extractor_abandon(struct extractor *extractor, size_t depth);

/* Whether the next values, of the current array or at the top, add to nothing that is open. */
bool extractor_may_fork(const struct extractor *extractor);
/* Lets `fork` walk such values, from the one that is `skipped` further on. It is initialised, and may have
 * served before. */
void extractor_fork(struct extractor *fork, const struct extractor *extractor, uint64_t skipped);
/* Takes the records of a fork that began at the next value, and has walked `count`. False if it has not. */
bool extractor_join(struct extractor *extractor, const struct extractor *fork, uint64_t count);

/* Of the innermost open record, or else of where the walk is. */
struct text extractor_path(const struct extractor *extractor);

static inline bool extractor_is_full(const struct extractor *extractor)
{
    return extractor->queue.tail.length >= RECORD_BLOCK_SIZE || extractor->queue.tail.failed;
}

#endif
