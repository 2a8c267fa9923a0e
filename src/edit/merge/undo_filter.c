#include "edit/merge/undo_filter.h"

#include <stdlib.h>

#include "base/array.h"
#include "edit/filter.h"
#include "edit/merge/undo_cut.h"
#include "stages/stage.h"

/* Beyond these, an instant is woven piece by piece. */
enum { INSTANT_SIZE_LIMIT = 1 << 20, STRAND_LIMIT = 256 };

/* One input's events of the instant. */
struct strand {
    struct event *next, *end;
    unsigned wait; /* the turns that are left of the gap before `next` */
};

struct weaver {
    struct stage stage;
    struct batch in, instant;
    struct strand strands[STRAND_LIMIT];
    size_t strand_count;
    uint8_t *lifetimes; /* by container: a bit for a create that has passed, and one for a destroy */
    size_t life_capacity;
    bool ended;
};

static unsigned gap_of(const struct event *event)
{
    return event->flags >> EVENT_GAP_SHIFT;
}

static void find_strands(struct weaver *weaver)
{
    weaver->strand_count = 0;
    FOR_EACH_EVENT(event, &weaver->instant)
    {
        if (weaver->strand_count == 0 ||
            (event->flags & strand_flag(event) && weaver->strand_count < STRAND_LIMIT))
            weaver->strands[weaver->strand_count++] = (struct strand){event, NULL, gap_of(event)};
        weaver->strands[weaver->strand_count - 1].end = (struct event *)((char *)event + event->size);
        event->flags &= (uint8_t)~strand_flag(event);
    }
}

/* The lower goes first. What closes a cut comes before all that opens the next. */
static unsigned rank_of(const struct strand *strand)
{
    const struct event *event = strand->next;
    bool closes = undo_cut_is_made(event) && event->kind == EVENT_POP;
    return (closes ? 0 : 2 * (EVENT_GAP_LIMIT + 1)) + 2 * strand->wait + event_takes_turn(event);
}

/* A gap may be longer than its bits can tell, so in a tie the strand goes on that was going. */
static struct strand *choose(struct weaver *weaver, struct strand *latest)
{
    struct strand *best = latest && latest->next < latest->end ? latest : NULL;
    for (struct strand *strand = weaver->strands; strand < weaver->strands + weaver->strand_count; strand++) {
        if (strand->next < strand->end && (!best || rank_of(strand) < rank_of(best)))
            best = strand;
    }
    return best;
}

/* Takes the strand's next event, with what is left of its gap. */
static struct event *advance(struct weaver *weaver, struct strand *chosen)
{
    struct event *event = chosen->next;
    event->flags = (uint8_t)((event->flags & ~EVENT_GAP) | chosen->wait << EVENT_GAP_SHIFT);
    unsigned turns = chosen->wait + event_takes_turn(event);
    for (struct strand *strand = weaver->strands; strand < weaver->strands + weaver->strand_count; strand++)
        strand->wait = strand->wait > turns ? strand->wait - turns : 0;
    chosen->next = (struct event *)((char *)event + event->size);
    chosen->wait = chosen->next < chosen->end ? gap_of(chosen->next) : 0;
    return event;
}

/* Whether another strand is about to give the set or the reset that `reset` stands in for. */
static bool is_replaced(const struct weaver *weaver, const struct event *reset)
{
    for (size_t i = 0; i < weaver->strand_count; i++) {
        const struct strand *strand = &weaver->strands[i];
        if (strand->next < strand->end && strand->wait == 0 && strand->next->channel == reset->channel &&
            (strand->next->kind == EVENT_SET || strand->next->kind == EVENT_RESET))
            return true;
    }
    return false;
}

static bool repeats(struct weaver *weaver, const struct event *event)
{
    if (event->kind > EVENT_DESTROY)
        return event->kind == EVENT_RESET && event->flags & EVENT_EDGE && is_replaced(weaver, event);
    bool has_passed = weaver->lifetimes[event->container] >> event->kind & 1;
    weaver->lifetimes[event->container] |= (uint8_t)(1U << event->kind);
    return has_passed;
}

static int undo_filter_instant(struct weaver *weaver, struct batch *out, struct error *error)
{
    find_strands(weaver);
    for (struct strand *strand = choose(weaver, NULL); strand; strand = choose(weaver, strand)) {
        const struct event *event = advance(weaver, strand);
        if (!repeats(weaver, event) && !batch_copy(out, event))
            return fail_memory(error);
    }
    weaver->instant.length = 0;
    return 0;
}

static int next(struct source *source, struct batch *batch, struct error *error)
{
    struct weaver *weaver = (struct weaver *)source;
    if (weaver->ended)
        return 0;
    int status = source_next(weaver->stage.input, &weaver->in, error);
    if (status < 0)
        return -1;
    if (ARRAY_RESERVE(weaver->lifetimes, weaver->life_capacity,
                      (size_t)source->definitions->container_count + 1))
        return fail_memory(error);
    FOR_EACH_EVENT(event, &weaver->in)
    {
        const struct event *first = batch_first(&weaver->instant);
        bool is_over = first && (first->time != event->time || first->container != event->container ||
                                 weaver->instant.length > INSTANT_SIZE_LIMIT);
        if (is_over && undo_filter_instant(weaver, batch, error))
            return -1;
        if (!batch_copy(&weaver->instant, event))
            return fail_memory(error);
    }
    weaver->ended = status == 0;
    return weaver->ended && undo_filter_instant(weaver, batch, error) ? -1 : 1;
}

static void release(struct stage *stage)
{
    struct weaver *weaver = (struct weaver *)stage;
    batch_release(&weaver->in);
    batch_release(&weaver->instant);
    free(weaver->lifetimes);
}

struct source *undo_filter(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct weaver), next, release, 0};
    return stage_create(&class, input, error);
}
