/* Passes growing definitions on in the order of their ids, each after all that it refers to. */
#ifndef MODEL_FEED_H
#define MODEL_FEED_H

#include "model/definitions.h"

enum { DEFINITION_KIND_COUNT = DEFINITION_COMMUNICATOR + 1 };

/* 0 for the facts, and for what is no kind. */
uint32_t definitions_count(const struct definitions *definitions, unsigned kind);

/* Embed it first in the receiver's struct, and zero all but the first two members. */
struct feed {
    const struct definitions *definitions;
    /* An id that comes again is an amendment. The facts have id 1. */
    void (*tell)(struct feed *feed, enum definition_kind kind, uint32_t id);
    uint32_t told[DEFINITION_KIND_COUNT];
    size_t changes_seen;
};

/* Emits again what has changed since it was emitted. Call it first whenever definitions may have changed. */
void feed_amendments(struct feed *feed);
void feed_more(struct feed *feed, enum definition_kind kind, uint32_t id);
/* Amendments, and all that has not been emitted. */
void feed_everything(struct feed *feed);

/* Makes sure that `id`, which may be 0, has been emitted. */
static inline void feed_up_to(struct feed *feed, enum definition_kind kind, uint32_t id)
{
    if (UNLIKELY(id > feed->told[kind]))
        feed_more(feed, kind, id);
}

/* The host to pass on for a container. One with a later id comes in an amendment. */
uint32_t feed_host(const struct feed *feed, uint32_t container);

#endif
