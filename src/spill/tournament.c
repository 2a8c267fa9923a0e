#include "spill/tournament.h"

#include <stdlib.h>

#include "base/array.h"

enum { PREFETCH_DISTANCE = 128 };

struct cursor {
    struct packed_start start; /* of the next event */
    struct sort_key key;       /* of the next event, if there is a key function */
    const char *at;
    const char *safe_end; /* an event that starts before here is whole */
    const char *end;
    struct packing packing;
    struct segment *segment;
    char *buffer; /* for a segment in the spool */
    uint32_t unread;
};

/* Cursors play in a tree of losers, which costs one comparison a level for each event. They are
 * kept in their segments' order, so a key's position can be its cursor's index. */
struct tournament {
    struct segments *segments;
    size_t read_size;
    bool is_keyed;

    struct key *waiting; /* the first keys of the segments, sorted, and then one after all */
    size_t opened, segment_count;

    struct cursor *cursors;
    size_t count, capacity;
    struct key *tree; /* the winner, the losers, and then room to play the first round */
    size_t tree_capacity;
    size_t largest_event;
};

struct tournament *tournament_create(struct segments *segments, size_t first, size_t count, size_t read_size,
                                     struct error *error)
{
    struct tournament *tournament = calloc(1, sizeof *tournament);
    struct key *waiting = calloc(2 * count + 1, sizeof *waiting);
    if (!tournament || !waiting) {
        free(tournament);
        free(waiting);
        fail_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        waiting[i] = segments->items[first + i].first;
    keys_sort(waiting, count, waiting + count);
    waiting[count] = (struct key){INT64_MAX, UINT64_MAX};
    *tournament = (struct tournament){.segments = segments,
                                      .read_size = read_size,
                                      .is_keyed = segments->key_function != NULL,
                                      .waiting = waiting,
                                      .segment_count = count};
    return tournament;
}

void tournament_destroy(struct tournament *tournament)
{
    if (!tournament)
        return;
    for (size_t i = 0; i < tournament->count; i++)
        free(tournament->cursors[i].buffer);
    free(tournament->cursors);
    free(tournament->tree);
    free(tournament->waiting);
    free(tournament);
}

static ALWAYS_INLINE struct key cursor_key(const struct cursor *cursor, size_t position, bool is_keyed)
{
    return is_keyed ? key_of(cursor->key.major, cursor->key.minor, (uint32_t)position)
                    : key_of(cursor->start.time, cursor->start.container, (uint32_t)position);
}

/* Unpacks what cursor_key needs of the event at `at`. */
static ALWAYS_INLINE void start_event(struct cursor *cursor, const char *at, bool is_keyed)
{
    if (is_keyed) {
        unsigned codes = (unsigned char)*at++;
        cursor->key.major = (int64_t)((uint64_t)cursor->key.major + unpack_number(&at, codes & CODE_MASK));
        cursor->key.minor = (uint32_t)unpack_number(&at, codes >> MINOR_CODE_SHIFT);
    }
    cursor->at = unpack_start(at, &cursor->packing, &cursor->start);
}

static void play_first_round(struct tournament *tournament)
{
    size_t count = tournament->count;
    struct key *winners = tournament->tree + count;
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++)
        winners[count + i] = cursor_key(&tournament->cursors[i], i, tournament->is_keyed);
    for (size_t node = count - 1; node > 0; node--) {
        bool right_wins = key_precedes(winners[2 * node + 1], winners[2 * node]);
        winners[node] = winners[2 * node + right_wins];
        tournament->tree[node] = winners[2 * node + !right_wins];
    }
    tournament->tree[0] = winners[1];
}

/* Gives the new winner. The exchange uses masks, since compilers would turn it into a branch. */
static ALWAYS_INLINE struct key replay_to_root(struct key *tree, size_t count, struct key key)
{
    for (size_t node = (count + key_position(key)) / 2; node > 0; node /= 2) {
        struct key rival = tree[node];
        uint64_t loses = 0 - (uint64_t)key_precedes(rival, key);
        uint64_t times = ((uint64_t)rival.time ^ (uint64_t)key.time) & loses;
        uint64_t rests = (rival.rest ^ key.rest) & loses;
        tree[node] = (struct key){(int64_t)((uint64_t)rival.time ^ times), rival.rest ^ rests};
        key = (struct key){(int64_t)((uint64_t)key.time ^ times), key.rest ^ rests};
    }
    return key;
}

static int refill_cursor(const struct tournament *tournament, struct cursor *cursor, struct error *error)
{
    const struct segment *segment = cursor->segment;
    size_t margin = packed_event_limit(segment->largest_event);
    size_t left = (size_t)(cursor->end - cursor->at);
    size_t size = tournament->read_size + margin - left;
    size = size < cursor->unread ? size : cursor->unread;

    memmove(cursor->buffer, cursor->at, left);
    if (spool_read(tournament->segments->spool, segment->offset + segment->size - cursor->unread,
                   cursor->buffer + left, size, error))
        return -1;
    memset(cursor->buffer + left + size, 0, PACK_SLACK);
    cursor->unread -= (uint32_t)size;
    cursor->at = cursor->buffer;
    cursor->end = cursor->buffer + left + size;
    cursor->safe_end = cursor->unread ? cursor->end - margin : cursor->end;
    return 0;
}

static int open_next_segment(struct tournament *tournament, struct error *error)
{
    if (ARRAY_RESERVE(tournament->cursors, tournament->capacity, tournament->count + 1) ||
        ARRAY_RESERVE(tournament->tree, tournament->tree_capacity, 3 * (tournament->count + 1)))
        return fail_memory(error);
    struct segment *segment =
        &tournament->segments->items[key_position(tournament->waiting[tournament->opened++])];
    if (segment->largest_event > tournament->largest_event)
        tournament->largest_event = segment->largest_event;

    struct cursor *cursor = tournament->cursors + tournament->count++;
    for (; cursor > tournament->cursors && cursor[-1].segment > segment; cursor--)
        *cursor = cursor[-1];
    *cursor = (struct cursor){.start.time = segment->first_time,
                              .key.major = segment->first.time,
                              .packing = segment->packing,
                              .segment = segment};
    if (segment->bytes) {
        cursor->at = segment->bytes;
        cursor->safe_end = cursor->end = segment->bytes + segment->size;
    } else {
        cursor->buffer =
            malloc(tournament->read_size + packed_event_limit(segment->largest_event) + PACK_SLACK);
        if (!cursor->buffer)
            return fail_memory(error);
        cursor->at = cursor->end = cursor->buffer;
        cursor->unread = segment->size;
        if (refill_cursor(tournament, cursor, error))
            return -1;
    }
    start_event(cursor, cursor->at, tournament->is_keyed);
    play_first_round(tournament);
    return 0;
}

/* The winner has given an event and has no whole one left. */
static int advance_winner(struct tournament *tournament, struct error *error)
{
    size_t index = key_position(tournament->tree[0]);
    struct cursor *cursor = &tournament->cursors[index];
    if (cursor->unread) {
        if (refill_cursor(tournament, cursor, error))
            return -1;
        start_event(cursor, cursor->at, tournament->is_keyed);
        tournament->tree[0] = replay_to_root(tournament->tree, tournament->count,
                                             cursor_key(cursor, index, tournament->is_keyed));
        return 0;
    }
    free(cursor->buffer);
    free(cursor->segment->bytes);
    cursor->segment->bytes = NULL;
    memmove(cursor, cursor + 1, (--tournament->count - index) * sizeof *cursor);
    play_first_round(tournament);
    return 0;
}

static bool is_segment_due(const struct tournament *tournament)
{
    if (tournament->opened == tournament->segment_count)
        return false;
    if (tournament->count == 0)
        return true;
    const struct cursor *winner = &tournament->cursors[key_position(tournament->tree[0])];
    return key_precedes(tournament->waiting[tournament->opened],
                        cursor_key(winner, key_position(winner->segment->first), tournament->is_keyed));
}

/* Unpacks at least one event, and goes on until the batch is full or a segment may be due.
 * Gives false if the winner has no whole event left. `is_keyed` is a constant. */
static ALWAYS_INLINE bool unpack_winners(struct tournament *tournament, struct batch *batch, bool is_keyed)
{
    struct cursor *cursors = tournament->cursors;
    struct key *tree = tournament->tree;
    size_t count = tournament->count;
    struct key winner = tree[0];
    int64_t next_due = tournament->waiting[tournament->opened].time;
    char *out = batch->bytes + batch->length;
    const char *full = batch->bytes + BATCH_TARGET_SIZE;
    bool has_more = true;
    do {
        struct cursor *cursor = &cursors[key_position(winner)];
        const char *at = unpack_rest(cursor->at, &cursor->packing, &cursor->start, (struct event *)out);
        out += ((struct event *)out)->size;
        CLAIM_AHEAD(out);
        /* The processor follows only a few streams by itself. */
        PREFETCH(cursor->end - at > PREFETCH_DISTANCE ? at + PREFETCH_DISTANCE : at);
        if (UNLIKELY(at >= cursor->safe_end)) {
            cursor->at = at;
            has_more = false;
            break;
        }
        start_event(cursor, at, is_keyed);
        struct key key = cursor_key(cursor, key_position(winner), is_keyed);
        if (key.time != winner.time || key.rest != winner.rest)
            winner = replay_to_root(tree, count, key);
    } while (out < full && winner.time < next_due);
    tree[0] = winner;
    batch->length = (size_t)(out - batch->bytes);
    return has_more;
}

/* The same for a lone cursor without a key function, as in sorted input. Its state then stays in registers.
 */
static bool unpack_alone(struct tournament *tournament, struct batch *batch)
{
    struct cursor *cursor = tournament->cursors;
    const struct packing packing = cursor->packing;
    struct packed_start start = cursor->start;
    const char *at = cursor->at;
    const char *safe_end = cursor->safe_end;
    int64_t next_due = tournament->waiting[tournament->opened].time;
    char *out = batch->bytes + batch->length;
    const char *full = batch->bytes + BATCH_TARGET_SIZE;
    bool has_more = true;
    do {
        at = unpack_rest(at, &packing, &start, (struct event *)out);
        out += ((struct event *)out)->size;
        CLAIM_AHEAD(out);
        has_more = at < safe_end;
        if (UNLIKELY(!has_more))
            break;
        at = unpack_start(at, &packing, &start);
    } while (out < full && start.time < next_due);
    cursor->at = at;
    cursor->start = start;
    tournament->tree[0] = cursor_key(cursor, 0, false);
    batch->length = (size_t)(out - batch->bytes);
    return has_more;
}

int tournament_next(struct tournament *tournament, struct batch *batch, struct error *error)
{
    while (!batch_is_full(batch)) {
        while (is_segment_due(tournament)) {
            if (open_next_segment(tournament, error))
                return -1;
        }
        if (tournament->count == 0)
            break;
        size_t needed = BATCH_TARGET_SIZE + tournament->largest_event;
        if (batch->capacity < needed && batch_grow(batch, needed - batch->length))
            return fail_memory(error);
        bool has_more;
        if (tournament->is_keyed)
            has_more = unpack_winners(tournament, batch, true);
        else if (tournament->count > 1)
            has_more = unpack_winners(tournament, batch, false);
        else
            has_more = unpack_alone(tournament, batch);
        if (!has_more && advance_winner(tournament, error))
            return -1;
    }
    return batch->length > 0;
}
