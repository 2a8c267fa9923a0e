/* Keeps the repair of crossed regions in proportion to the trace. Were they always entered again in their
 * old order, n regions that end in the order in which they began would take n * n steps. */
#include <stdlib.h>

#include "stages/nest/nester.h"

enum {
    FEW_STATES = 8,
    FREE_REENTRIES = 4096,
    BYTES_THAT_EARN_A_REENTRY = 8,
    LOOKAHEAD_OF_A_STATE = 4 << 10,
    LOOKAHEAD_LIMIT = 8 << 20,
};

struct level {
    struct open_state state;
    size_t first_count; /* among the track's `counts` */
    uint32_t namesake;  /* the next one below with this value, from 1 */
    bool has_end;
    int64_t time;  /* of its end; failing that of its entry, since the oldest is likely to end first */
    uint64_t turn; /* among those of one time */
};

bool crossings_are_many(struct nester *nester, size_t count)
{
    nester->reentry_count += count;
    return count > FEW_STATES &&
           nester->reentry_count >
               FREE_REENTRIES + (nester->input_start + nester->offset) / BYTES_THAT_EARN_A_REENTRY;
}

/* Sets `event` to the one that is `distance` bytes on in the input. Gives 1, 0 at the end, or -1. */
static int peek(struct nester *nester, size_t distance, const struct event **event)
{
    size_t offset = nester->offset + distance;
    if (offset < nester->input.length) {
        *event = (const struct event *)(nester->input.bytes + offset);
        return 1;
    }
    offset -= nester->input.length;
    struct batch batch = {0};
    int status = 1;
    while (status > 0 && offset >= nester->ahead.length) {
        status = source_next(nester->stage.input, &batch, nester->error);
        if (status > 0 && batch_append(&nester->ahead, batch.bytes, batch.length))
            status = fail_memory(nester->error);
    }
    batch_release(&batch);
    if (status > 0)
        *event = (const struct event *)(nester->ahead.bytes + offset);
    return status;
}

/* Looks ahead for the pops of the levels that are no intervals. */
static int find_ends(struct nester *nester, struct track_key track, struct level *levels, size_t count)
{
    struct map innermost = {0}; /* by value */
    size_t wanted = 0;
    int status = 1;
    for (size_t i = 0; i < count && status > 0; i++) {
        uint64_t *number = levels[i].has_end ? NULL : map_insert(&innermost, levels[i].state.value, 0);
        if (number) {
            levels[i].namesake = (uint32_t)*number;
            *number = i + 1;
            wanted++;
        } else if (!levels[i].has_end) {
            status = fail_memory(nester->error);
        }
    }
    size_t limit =
        count < LOOKAHEAD_LIMIT / LOOKAHEAD_OF_A_STATE ? count * LOOKAHEAD_OF_A_STATE : LOOKAHEAD_LIMIT;
    const struct event *event = NULL;
    for (size_t distance = 0; status > 0 && wanted && distance < limit; distance += event->size) {
        status = peek(nester, distance, &event);
        if (status <= 0)
            break;
        bool is_exit = event->kind == EVENT_POP && event->container == track.container &&
                       event->channel == track.channel;
        uint64_t *number = is_exit ? map_find(&innermost, event->value, 0) : NULL;
        if (!number || !*number)
            continue;
        struct level *level = &levels[*number - 1];
        level->has_end = true;
        level->time = event->time;
        level->turn = distance;
        *number = level->namesake;
        wanted--;
    }
    map_release(&innermost);
    return status < 0 ? -1 : 0;
}

/* The last to end comes first. */
static int compare_levels(const void *left, const void *right)
{
    const struct level *a = left;
    const struct level *b = right;
    if (a->has_end != b->has_end)
        return a->has_end ? 1 : -1;
    if (a->time != b->time)
        return a->time < b->time ? 1 : -1;
    return (a->turn < b->turn) - (a->turn > b->turn);
}

/* Puts the sorted levels back, each with its counts, which start at `start`. */
static int store_levels(struct track_state *stack, const struct level *levels, size_t first, size_t start,
                        struct error *error)
{
    struct field *counts = calloc(stack->count_total - start + 1, sizeof *counts);
    if (!counts)
        return fail_memory(error);
    size_t total = 0;
    for (size_t i = 0; first + i < stack->open.depth; i++) {
        stack->open.states[first + i] = levels[i].state;
        for (size_t j = 0; j < (levels[i].state.mark & MARK_COUNTS); j++)
            counts[total++] = stack->counts[levels[i].first_count + j];
    }
    for (size_t i = 0; i < total; i++)
        stack->counts[start + i] = counts[i];
    free(counts);
    return 0;
}

int crossings_restack(struct nester *nester, uint32_t track, size_t first)
{
    struct track_state *stack = &nester->track_states[track];
    size_t count = stack->open.depth - first, start = stack->count_total;
    struct level *levels = calloc(count, sizeof *levels);
    if (!levels)
        return fail_memory(nester->error);
    for (size_t i = count; i-- > 0;) {
        const struct open_state *state = &stack->open.states[first + i];
        uint64_t serial = state->mark >> MARK_SERIAL_SHIFT;
        start -= state->mark & MARK_COUNTS;
        levels[i] = (struct level){.state = *state, .first_count = start, .has_end = serial != 0};
        levels[i].time = serial ? state->until : state->since;
        levels[i].turn = serial ? ~serial : i;
    }
    int status = find_ends(nester, nester->tracks.items[track], levels, count);
    if (status == 0) {
        qsort(levels, count, sizeof *levels, compare_levels);
        status = store_levels(stack, levels, first, start, nester->error);
    }
    free(levels);
    report_count(nester->stage.source.run->report, FINDING_REPAIRED,
                 "stacks of crossed regions are reordered, so that the next to end is innermost", 1, NULL);
    return status;
}
