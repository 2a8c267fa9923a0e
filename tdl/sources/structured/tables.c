#include "tdl/sources/structured/tables.h"

#include <stdlib.h>

/* Most tables are small or absent, so many walks soon wait for their turn, each with a connection. */
enum { OPEN_WALK_LIMIT = 12 };

static void close_walk(struct walk *walk)
{
    walk_release(walk);
    *walk = (struct walk){0};
}

static int open_next(struct table_walks *walks, struct error *error)
{
    struct structure_request request = walks->request;
    request.first_record = walks->opened;
    request.end_record = walks->count > 1 ? walks->opened + 1 : request.source->record_count;
    request.is_early = walks->opened > walks->current;
    if (walk_open(&walks->items[walks->opened], request, error)) {
        close_walk(&walks->items[walks->opened]);
        return -1;
    }
    walks->opened++;
    return 0;
}

int table_walks_open(struct table_walks *walks, struct structure_request request, struct error *error)
{
    const struct structure_kind *kind = request.source->declaration->source->structure;
    size_t early = kind->has_queries && !request.is_example ? walk_early_count(request.run, kind) : 0;
    size_t count = early && request.source->record_count ? request.source->record_count : 1;
    *walks = (struct table_walks){request, calloc(count, sizeof *walks->items), count, early};
    return walks->items ? open_next(walks, error) : fail_memory(error);
}

void table_walks_release(struct table_walks *walks)
{
    for (size_t i = walks->current; i < walks->opened; i++)
        close_walk(&walks->items[i]);
    free(walks->items);
}

static void walk_later_tables(struct table_walks *walks)
{
    size_t busy = 0;
    for (size_t i = walks->current + 1; busy < walks->early_count && i < walks->count; i++) {
        struct error in_turn;
        if (i == walks->opened && !walks->are_in_turn && i - walks->current < OPEN_WALK_LIMIT)
            walks->are_in_turn = open_next(walks, &in_turn) != 0;
        if (i == walks->opened)
            return;
        busy += walk_early(&walks->items[i]);
    }
}

const struct walked *table_walks_next(struct table_walks *walks, bool may_wait)
{
    for (;;) {
        walk_later_tables(walks);
        const struct walked *walked = walk_next(&walks->items[walks->current], may_wait);
        if (walked->status != WALK_ENDED || walks->current + 1 == walks->count)
            return walked;
        close_walk(&walks->items[walks->current++]);
        if (walks->current == walks->opened && open_next(walks, &walks->failure.error)) {
            walks->failure.status = WALK_FAILED;
            return &walks->failure;
        }
    }
}
