/* The state that the steps of a merge share. */
#ifndef EDIT_MERGE_MERGER_H
#define EDIT_MERGE_MERGER_H

#include "base/buffer.h"
#include "base/map.h"
#include "edit/merge.h"
#include "edit/merge/definition_index.h"
#include "edit/merge/undo_cut.h"
#include "edit/whole_trace.h"
#include "io/spool.h"
#include "model/feed.h"

/* One input. Its times are those after the shift. */
struct part {
    const char *name;
    size_t position; /* among the inputs */
    struct trace_facts facts;
    int64_t shift, start, end;
    bool is_empty, is_cut;
    uint64_t spool_begin, spool_end;

    uint32_t group;
    uint32_t counts[DEFINITION_KIND_COUNT];
    const uint32_t *ids[DEFINITION_KIND_COUNT]; /* from its own to the merge's */

    uint64_t opened, closed; /* digests of the states that a cut reopened and closed */
};

/* When an input uses one channel in one container. Channel 0 stands for the container's life. */
struct usage {
    uint32_t container, channel;
    int64_t first, last;
    int64_t depth;    /* pushes less pops */
    unsigned kinds;   /* a bit for each kind of event, except those that a cut made */
    bool ends_inside; /* its last event enters a state */
};

struct usages {
    struct usage *items; /* by track, less one */
    size_t capacity;
    struct tracks tracks;
};

/* Inputs that describe the same containers: the parts of one run. */
struct group {
    const char *name;
    int64_t start, end;
    bool is_placed;
};

/* What is known of a container of the draft. */
struct member {
    uint32_t group;
    bool is_used, is_created;
};

struct merge {
    struct source source; /* gives the parts' events, one part after another */
    enum alignment alignment;
    struct arena arena;
    struct spool *spool;
    struct buffer bytes;

    struct part *parts;
    size_t part_count, part_capacity;
    struct group *groups;
    size_t group_count, group_capacity;

    /* Holds the containers and communicators until it is known whether groups need roots. */
    struct definitions *draft;
    struct member *members;
    size_t member_capacity;
    uint32_t *ranks; /* room for a communicator's members */
    size_t rank_capacity;
    uint32_t root_count;

    struct definition_index indexes[DEFINITION_KIND_COUNT];
    struct map numbers; /* that channels and values have taken */
    struct claim *claims;
    size_t claim_count, claim_capacity;
    struct map latest_claims; /* by container and channel */

    bool has_gaps; /* a filter has separated the events of some instant */

    /* While events are given out. */
    bool has_bounds;
    size_t current;
    uint64_t offset;
    struct undo_cut undo_cut;
    struct run_start *run_starts;
    struct batch decoded;
};

/* Of a container of the draft, once the roots come before it. */
static inline uint32_t final_id(const struct merge *merge, uint32_t draft_id)
{
    return draft_id ? draft_id + merge->root_count : 0;
}

/* Whether any inputs share containers. */
static inline bool merge_shares_containers(const struct merge *merge)
{
    return merge->group_count < merge->part_count;
}

/* inputs.c: spools an input, and notes its span, its facts and what it uses. */
MUST_CHECK int gather_part(struct merge *merge, struct whole_trace *input, struct part *part,
                           struct usages *usages, struct error *error);
const struct usage *usages_find(const struct usages *usages, uint32_t container, uint32_t channel);
void usages_release(struct usages *usages);

/* unify.c. These fill `ids`, which comes zeroed, and need the part's ids of the kinds that they refer to.
 * Items are channels or values. */
MUST_CHECK int unify_items(struct merge *merge, const struct definitions *input, const struct part *part,
                           enum definition_kind kind, uint32_t *ids, struct error *error);
MUST_CHECK int unify_communicators(struct merge *merge, const struct definitions *input,
                                   const struct part *part, uint32_t *ids, struct error *error);

/* groups.c */
/* Finds the part's group, or creates one. */
MUST_CHECK int groups_place(struct merge *merge, const struct definitions *input, struct part *part,
                            const struct usages *usages, uint32_t *ids, struct error *error);

/* roots.c */
/* Moves the draft to the merge's definitions. Several groups each get an application as their root. */
MUST_CHECK int roots_define(struct merge *merge, struct error *error);
/* Adds the events that begin and end the groups which are shorter than the whole. */
MUST_CHECK int roots_bound(const struct merge *merge, struct batch *batch, struct error *error);

/* replay.c */
MUST_CHECK int replay_begin(struct merge *merge, struct error *error);
MUST_CHECK int replay_next(struct source *source, struct batch *batch, struct error *error);

#endif
