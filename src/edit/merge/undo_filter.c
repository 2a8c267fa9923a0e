#include "edit/merge/undo_filter.h"

#include <stdlib.h>

#include "base/array.h"
#include "edit/filter.h"
#include "edit/merge/undo_cut.h"
#include "stages/stage.h"

/* Beyond these, an instant is joined piece by piece. */
enum { INSTANT_SIZE_LIMIT = 1 << 20, SHARE_LIMIT = 256 };

/* One input's events of the instant. */
struct share {
    struct event *next, *end;
    unsigned wait; /* the turns that are left of the gap before `next` */
};

struct joiner {
    struct stage stage;
    struct batch in, instant;
    struct share shares[SHARE_LIMIT];
    size_t share_count;
    uint8_t *lifetimes; /* by container: a bit for a create that has passed, and one for a destroy */
    size_t life_capacity;
    bool ended;
};

static unsigned gap_of(const struct event *event)
{
    return event->flags >> EVENT_GAP_SHIFT;
}

/* The lower goes first. What closes a cut comes before all that opens the next. */
static unsigned rank_of(const struct share *share)
{
    const struct event *event = share->next;
    bool closes = undo_cut_is_made(event) && event->kind == EVENT_POP;
    return (closes ? 0 : 2 * (EVENT_GAP_LIMIT + 1)) + 2 * share->wait + event_takes_turn(event);
}

/* A gap may be longer than its bits can count, so a tie goes to the share that was chosen last. */
static struct share *choose(struct joiner *joiner, struct share *latest)
{
    struct share *best = latest && latest->next < latest->end ? latest : NULL;
    for (struct share *share = joiner->shares; share < joiner->shares + joiner->share_count; share++) {
        if (share->next < share->end && (!best || rank_of(share) < rank_of(best)))
            best = share;
    }
    return best;
}

/* Takes the share's next event, with what is left of its gap. */
static struct event *advance(struct joiner *joiner, struct share *chosen)
{
    struct event *event = chosen->next;
    event->flags = (uint8_t)((event->flags & ~EVENT_GAP) | chosen->wait << EVENT_GAP_SHIFT);
    unsigned turns = chosen->wait + event_takes_turn(event);
    for (struct share *share = joiner->shares; share < joiner->shares + joiner->share_count; share++)
        share->wait = share->wait > turns ? share->wait - turns : 0;
    chosen->next = (struct event *)((char *)event + event->size);
    chosen->wait = chosen->next < chosen->end ? gap_of(chosen->next) : 0;
    return event;
}

/* Whether another share is about to give the set or the reset that `reset` stands in for. */
static bool is_replaced(const struct joiner *joiner, const struct event *reset)
{
    for (size_t i = 0; i < joiner->share_count; i++) {
        const struct share *share = &joiner->shares[i];
        if (share->next < share->end && share->wait == 0 && share->next->channel == reset->channel &&
            (share->next->kind == EVENT_SET || share->next->kind == EVENT_RESET))
            return true;
    }
    return false;
}

static bool repeats(struct joiner *joiner, const struct event *event)
{
    if (event->kind > EVENT_DESTROY)
        return event->kind == EVENT_RESET && event->flags & EVENT_EDGE && is_replaced(joiner, event);
    bool has_passed = joiner->lifetimes[event->container] >> event->kind & 1;
    joiner->lifetimes[event->container] |= (uint8_t)(1U << event->kind);
    return has_passed;
}

static int undo_filter_instant(struct joiner *joiner, struct batch *out, struct error *error)
{
    joiner->share_count = 0;
    FOR_EACH_EVENT(event, &joiner->instant)
    {
        if (joiner->share_count == 0 || (event->is_marked && joiner->share_count < SHARE_LIMIT))
            joiner->shares[joiner->share_count++] = (struct share){event, NULL, gap_of(event)};
        joiner->shares[joiner->share_count - 1].end = (struct event *)((char *)event + event->size);
        event->is_marked = false;
    }
    for (struct share *share = choose(joiner, NULL); share; share = choose(joiner, share)) {
        const struct event *event = advance(joiner, share);
        if (!repeats(joiner, event) && !batch_copy(out, event))
            return fail_memory(error);
    }
    joiner->instant.length = 0;
    return 0;
}

static int joiner_next(struct source *source, struct batch *batch, struct error *error)
{
    struct joiner *joiner = (struct joiner *)source;
    if (joiner->ended)
        return 0;
    int status = source_next(joiner->stage.input, &joiner->in, error);
    if (status < 0)
        return -1;
    if (ARRAY_RESERVE(joiner->lifetimes, joiner->life_capacity,
                      (size_t)source->definitions->container_count + 1))
        return fail_memory(error);
    FOR_EACH_EVENT(event, &joiner->in)
    {
        const struct event *first = batch_first(&joiner->instant);
        bool is_over = first && (first->time != event->time || first->container != event->container ||
                                 joiner->instant.length > INSTANT_SIZE_LIMIT);
        if (is_over && undo_filter_instant(joiner, batch, error))
            return -1;
        if (!batch_copy(&joiner->instant, event))
            return fail_memory(error);
    }
    joiner->ended = status == 0;
    return joiner->ended && undo_filter_instant(joiner, batch, error) ? -1 : 1;
}

static void joiner_release(struct stage *stage)
{
    struct joiner *joiner = (struct joiner *)stage;
    batch_release(&joiner->in);
    batch_release(&joiner->instant);
    free(joiner->lifetimes);
}

struct source *undo_filter(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct joiner), joiner_next, joiner_release, 0};
    return stage_create(&class, input, error);
}
