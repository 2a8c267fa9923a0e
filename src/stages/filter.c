#include "stages/filter.h"

#include <stdlib.h>

#include "base/array.h"
#include "stages/filter/sieve.h"

/* What has happened to a pile. */
enum { PILE_KEPT = 1, PILE_REMOVED = 2, PILE_OUT_OF_ORDER = 4, PILE_IN_DOUBT = 7 };

static bool looks_at(const struct sieve *sieve, unsigned aspects)
{
    return sieve->criterion->aspects & aspects;
}

/* The gap before `event`, which grows by any that an earlier filter left there. */
static struct gap *gap_before(struct sieve *sieve, const struct event *event)
{
    struct gap *gap = &sieve->gaps[event->container];
    unsigned size = (gap->time == event->time ? gap->size : 0) + (event->flags >> EVENT_GAP_SHIFT);
    *gap = (struct gap){event->time, size < EVENT_GAP_LIMIT ? size : EVENT_GAP_LIMIT};
    return gap;
}

static int close_gap(struct sieve *sieve, struct gap *gap, struct event *kept)
{
    if (!kept)
        return fail_memory(sieve->error);
    kept->flags = (uint8_t)((kept->flags & ~EVENT_GAP) | gap->size << EVENT_GAP_SHIFT);
    gap->size = 0;
    return 0;
}

static int carry_out(struct sieve *sieve, const struct event *event, int verdict, struct batch *out)
{
    if (verdict < 0)
        return -1;
    struct gap *gap = gap_before(sieve, event);
    if (verdict)
        return close_gap(sieve, gap, batch_copy(out, event));
    gap->size += event_takes_turn(event);
    return 0;
}

/* A set or a reset that goes must still end the states that stay. */
static int replace_by_reset(struct sieve *sieve, const struct event *event, struct batch *out)
{
    struct event reset = *event;
    reset.kind = EVENT_RESET;
    reset.flags = (event->flags & EVENT_GAP) | EVENT_EDGE | EVENT_CONTINUES;
    reset.value = 0;
    reset.field_count = 0;
    reset.size = sizeof reset;
    if (carry_out(sieve, &reset, 1, out))
        return -1;
    sieve->gaps[event->container].size = event_takes_turn(event);
    return 0;
}

static int judge_entry(struct sieve *sieve, struct event *entry)
{
    if (!looks_at(sieve, ASPECT_DURATION))
        return judge_event(sieve, entry);
    bool approved = entry->flags & EVENT_APPROVED;
    entry->flags &= (uint8_t)~EVENT_APPROVED;
    return approved;
}

static int judge_exit(struct sieve *sieve, struct pile *pile, const struct event *exit)
{
    struct open_state *state = exit->kind == EVENT_POP ? pile_ended_by(pile, exit) : pile->states;
    if (pile->depth == 0)
        return judge_event(sieve, exit);
    int verdict = (int)state->mark;
    if (exit->kind == EVENT_POP)
        pile_remove(pile, state);
    return verdict;
}

static bool leave_all(struct pile *pile)
{
    bool any_kept = false;
    while (pile->depth > 0)
        any_kept |= pile->states[--pile->depth].mark;
    return any_kept;
}

static int check_order(struct sieve *sieve, struct pile *pile, const struct event *event, bool kept)
{
    pile->marks |= (kept ? PILE_KEPT : PILE_REMOVED) | (event->time < pile->last_use ? PILE_OUT_OF_ORDER : 0);
    pile->last_use = event->time;
    if (LIKELY(pile->marks != PILE_IN_DOUBT))
        return 0;
    return fail(sieve->error,
                "the states of %s go back in time, so they cannot be filtered from one pipe into another; "
                "read the trace from a file, or write to one",
                sieve_definitions(sieve)->containers[event->container].name);
}

static int sift_state(struct sieve *sieve, struct event *event, struct batch *out)
{
    struct pile *pile = piles_find(&sieve->piles, event, sieve->error);
    if (!pile)
        return -1;
    bool enters = event->kind == EVENT_PUSH || event->kind == EVENT_SET;
    int verdict = enters ? judge_entry(sieve, event) : judge_exit(sieve, pile, event);
    if (verdict < 0 || check_order(sieve, pile, event, verdict))
        return -1;
    bool ends_kept = event->kind >= EVENT_SET && leave_all(pile);
    if (enters && pile_push(pile, event, (uint64_t)verdict, sieve->error))
        return -1;
    return ends_kept && !verdict ? replace_by_reset(sieve, event, out)
                                 : carry_out(sieve, event, verdict, out);
}

static int keep_fields(struct sieve *sieve, const struct event *event, size_t count, struct batch *out)
{
    struct event *part = batch_add(out, event->kind, event->time, event->container);
    if (part) {
        part->cpu = event->cpu;
        part->flags = event->flags;
        const char *texts = (const char *)(event_fields(event) + event->field_count);
        part = batch_attach(out, part, sieve->fields, count, (struct text){texts, event->size});
    }
    return close_gap(sieve, gap_before(sieve, event), part);
}

static int sift_fields(struct sieve *sieve, const struct event *event, struct batch *out)
{
    if (ARRAY_RESERVE(sieve->fields, sieve->field_capacity, event->field_count))
        return fail_memory(sieve->error);
    size_t count = 0;
    for (size_t i = 0; i < event->field_count; i++) {
        int verdict = judge_field(sieve, event, &event_fields(event)[i]);
        if (verdict < 0)
            return -1;
        sieve->fields[count] = event_fields(event)[i];
        count += (size_t)verdict;
    }
    if (count == 0 || count == event->field_count)
        return carry_out(sieve, event, count > 0, out);
    return keep_fields(sieve, event, count, out);
}

/* Levels must not depend on changes that were removed. */
static bool needs_levels(const struct sieve *sieve, const struct event *event)
{
    return event->field_count && looks_at(sieve, ASPECT_TIME | ASPECT_VALUE) &&
           event_reads(sieve_definitions(sieve), event, CHANNEL_GAUGE);
}

static int sift(struct sieve *sieve, struct event *event, struct batch *out)
{
    if (needs_levels(sieve, event) &&
        meters_follow(&sieve->meters, sieve_definitions(sieve), CHANNEL_GAUGE, event, sieve->error))
        return -1;
    if (event_changes_pile(event))
        return sift_state(sieve, event, out);
    if (!event->channel && event->field_count && event->kind > EVENT_DESTROY)
        return sift_fields(sieve, event, out);
    return carry_out(sieve, event, event->kind <= EVENT_DESTROY ? 1 : judge_event(sieve, event), out);
}

static int sift_batch(struct sieve *sieve, const struct batch *in, struct batch *out)
{
    FOR_EACH_EVENT(event, in)
    {
        if (sift(sieve, event, out))
            return -1;
    }
    return 0;
}

/* The parts of a trace keep its start and its end, so that they fit each other. */
static int prepare(struct sieve *sieve, struct error *error)
{
    sieve->error = error;
    struct intake *intake = sieve->intake;
    if (ARRAY_RESERVE(sieve->gaps, sieve->gap_capacity,
                      (size_t)sieve_definitions(sieve)->container_count + 1))
        return fail_memory(error);
    struct trace_facts facts = intake->facts;
    if (intake->has_origin && intake->has_events) {
        facts.flags |= TRACE_HAS_START;
        facts.start = intake->ended ? intake->first : intake->origin;
    }
    if (intake->ended && intake->has_events) {
        facts.flags |= TRACE_HAS_END;
        facts.end = intake->last;
        facts.whole = facts.whole ? facts.whole : intake->digest | 1;
    }
    return intake_show(intake, &facts, error);
}

/* Gives 1 if each stack's events come in order in the batch, 0 or -1. */
static int stacks_are_in_order(const struct batch *batch, struct error *error)
{
    struct piles piles = {0};
    int status = 1;
    for (const struct event *event = batch_first(batch); event && status > 0;
         event = batch_after(batch, event)) {
        if (!event_changes_pile(event))
            continue;
        struct pile *pile = piles_find(&piles, event, error);
        status = pile ? pile->last_use <= event->time : -1;
        if (pile)
            pile->last_use = event->time;
    }
    piles_release(&piles);
    return status;
}

/* Decides by the first events whether to be as hasty as was asked. */
static int begin(struct sieve *sieve, const struct batch *first)
{
    sieve->has_begun = true;
    int in_order = 1;
    if (sieve->haste == FILTER_HOPEFUL)
        in_order =
            sieve->intake->facts.flags & TRACE_SCATTERED ? 0 : stacks_are_in_order(first, sieve->error);
    if (!in_order || (looks_at(sieve, ASPECT_TIME) && !sieve->intake->has_origin))
        sieve->haste = FILTER_PATIENT;
    return in_order < 0 ? -1 : 0;
}

static bool must_wait(const struct sieve *sieve, const struct event *event)
{
    if (event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE)
        return looks_at(sieve, ~(unsigned)ASPECT_CHANNEL) && !(event->flags & (EVENT_PAIRED | EVENT_EDGE));
    return !event->channel && needs_levels(sieve, event);
}

static int divide(struct detour *detour, struct batch *in, struct batch *out, struct batch *held,
                  struct error *error)
{
    struct sieve *sieve = (struct sieve *)detour;
    if (prepare(sieve, error) || (!sieve->has_begun && begin(sieve, in)))
        return -1;
    if (sieve->haste == FILTER_PATIENT) {
        batch_swap(in, held);
        return 0;
    }
    FOR_EACH_EVENT(event, in)
    {
        if (!must_wait(sieve, event)) {
            if (sift(sieve, event, out))
                return -1;
        } else if (!batch_copy(held, event)) {
            return fail_memory(error);
        }
    }
    return 0;
}

static int proceed(struct detour *detour, struct batch *in, struct batch *out, struct error *error)
{
    struct sieve *sieve = (struct sieve *)detour;
    if (prepare(sieve, error))
        return -1;
    if (looks_at(sieve, ASPECT_DURATION))
        return in ? timing_add(sieve, in) : timing_finish(sieve);
    return in ? sift_batch(sieve, in, out) : 0;
}

static int next(struct source *source, struct batch *batch, struct error *error)
{
    struct sieve *sieve = (struct sieve *)source;
    sieve->error = error;
    sieve->timed.length = 0;
    int status = backlog_take(&sieve->backlog, &sieve->timed, error);
    if (status == 0)
        return detour_next(source, batch, error);
    return status < 0 || sift_batch(sieve, &sieve->timed, batch) ? -1 : 1;
}

static void release(struct stage *stage)
{
    struct sieve *sieve = (struct sieve *)stage;
    detour_release(&sieve->detour);
    piles_release(&sieve->piles);
    meters_release(&sieve->meters);
    free(sieve->gaps);
    free(sieve->fields);
    backlog_release(&sieve->backlog);
    piles_release(&sieve->timed_piles);
    map_release(&sieve->lives.ends);
    batch_release(&sieve->timed);
}

static enum filter_haste possible_haste(const struct source *input, unsigned aspects, enum filter_haste wish)
{
    if (!input || wish == FILTER_PATIENT || input->traits & SOURCE_ORDERED || aspects & ASPECT_DURATION)
        return FILTER_PATIENT;
    /* With one verdict for a whole stack, it does not matter which entry an exit belongs to. */
    if (!(aspects & (ASPECT_VALUE | ASPECT_TIME)))
        return FILTER_EAGER;
    return wish == FILTER_HOPEFUL ? FILTER_HOPEFUL : FILTER_PATIENT;
}

struct source *filter_events(struct source *input, struct criterion *criterion, enum filter_haste haste,
                             struct error *error)
{
    static const struct stage_class class = {sizeof(struct sieve), next, release, 0};
    haste = possible_haste(input, criterion->aspects, haste);
    struct intake *intake = intake_create(input, error);
    struct sieve *sieve = stage_create(&class, (struct source *)intake, error);
    if (!sieve)
        return NULL;
    struct source *source = &sieve->detour.stage.source;
    intake->makes_digest = true;
    sieve->intake = intake;
    sieve->criterion = criterion;
    sieve->haste = haste;
    sieve->backlog = (struct backlog){.run = source->run, .memory = source->run->memory / 8};
    sieve->detour.divide = divide;
    sieve->detour.proceed = proceed;
    source->traits = haste == FILTER_PATIENT ? SOURCE_ORDERED | SOURCE_MATCHED : 0;
    if (detour_start(&sieve->detour, false, error)) {
        source_destroy(source);
        return NULL;
    }
    return source;
}
