/* Collects the events that are carried over marks, and gives them back by the mark that they are stored
 * under. */
#ifndef FORMATS_STREAM_INDEX_CARRIED_H
#define FORMATS_STREAM_INDEX_CARRIED_H

#include "formats/stream/index/marks.h"
#include "spill/sorter.h"

/* The marks after `from`, up to and with `until`. */
struct reach {
    int64_t from, until;
};

/* Start with the first two members set, and the others zero. */
struct carried {
    const struct marks *marks;
    struct sorter *sorter; /* keyed by carried_home */
    struct batch batch;
    uint32_t latest; /* mark that was looked for */
    struct field *fields;
    size_t field_capacity;
};

struct sort_key carried_home(const struct event *event);
struct sort_key carried_serial(const struct event *event);

/* Does nothing if no mark is in reach. The event needs only its body, and has its fields if `has_fields`. */
MUST_CHECK int carried_add(struct carried *carried, const struct event *event, bool has_fields,
                           int64_t serial, struct reach reach, struct error *error);
/* Then the sorter has them all. */
MUST_CHECK int carried_finish(struct carried *carried, struct error *error);
void carried_release(struct carried *carried);

/* Adds the event as it was, without the first fields. -1 when memory runs out. */
MUST_CHECK int carried_restore(struct batch *batch, const struct event *event);

#endif
