#include "stages/match.h"

#include <stdlib.h>

#include "base/array.h"
#include "spill/backlog.h"
#include "stages/order.h"
#include "stages/pending_messages.h"
#include "stages/stage.h"

/* Beyond so many halves of one container at one instant, posting order holds only piece by piece. */
enum { TIE_LIMIT = 1 << 16 };

struct tie {
    struct half half;
    uint64_t posting;
};

struct match {
    struct stage stage;
    struct backlog backlog; /* each half is a hole until it is paired */
    struct pending_messages *pending;

    /* The halves of one container at one instant, which wait to be put in posting order. */
    struct tie *ties;
    size_t tie_count, tie_capacity;
    int64_t tie_time;
    uint32_t tie_container;
    bool ties_shuffled;
    bool has_halves, keeps_receives;
};

static int join_pair(struct backlog *backlog, struct pair pair, struct error *error)
{
    struct link_event spares[2];
    struct link_event *send = backlog_reach(backlog, pair.send, &spares[0], sizeof *send, error);
    struct link_event *receive = backlog_reach(backlog, pair.receive, &spares[1], sizeof *receive, error);
    if (!send || !receive)
        return -1;
    join_halves(send, receive);
    if (backlog_fill(backlog, pair.send, send, sizeof *send, error))
        return -1;
    return backlog_fill(backlog, pair.receive, receive, sizeof *receive, error);
}

static int compare_ties(const void *left, const void *right)
{
    const struct tie *a = left;
    const struct tie *b = right;
    if (a->posting != b->posting)
        return a->posting < b->posting ? -1 : 1;
    return a->half.address < b->half.address ? -1 : 1;
}

/* Only halves of one kind compete for a partner. */
static bool overtakes(const struct match *match, const struct tie *tie)
{
    for (size_t i = match->tie_count; i-- > 0;) {
        if (match->ties[i].half.is_send == tie->half.is_send)
            return tie->posting < match->ties[i].posting;
    }
    return false;
}

static int offer_ties(struct match *match, struct error *error)
{
    if (match->ties_shuffled)
        qsort(match->ties, match->tie_count, sizeof *match->ties, compare_ties);
    for (size_t i = 0; i < match->tie_count; i++) {
        struct pair pair;
        int status = pending_messages_offer(match->pending, &match->ties[i].half, &pair, error);
        if (status < 0 || (status > 0 && join_pair(&match->backlog, pair, error)))
            return -1;
    }
    match->tie_count = 0;
    match->ties_shuffled = false;
    return 0;
}

static bool is_tied(const struct match *match, const struct event *event)
{
    return event->time == match->tie_time && event->container == match->tie_container;
}

static int add_half(struct match *match, const struct event *event, struct error *error)
{
    if ((!is_tied(match, event) || match->tie_count == TIE_LIMIT) && offer_ties(match, error))
        return -1;
    if (ARRAY_RESERVE(match->ties, match->tie_capacity, match->tie_count + 1))
        return fail_memory(error);

    const struct link *link = event_link(event);
    struct tie *tie = &match->ties[match->tie_count];
    *tie = (struct tie){.half = {.key = {link->key[0], link->key[1]},
                                 .address = backlog_open_hole(&match->backlog, event),
                                 .channel = event->channel,
                                 .is_send = event->kind == EVENT_SEND},
                        .posting = link->posting};
    match->ties_shuffled |= overtakes(match, tie);
    match->tie_count++;
    match->tie_time = event->time;
    match->tie_container = event->container;
    match->has_halves = true;
    return 0;
}

static bool is_unpaired(const struct event *event)
{
    return (event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE) && !(event->flags & EVENT_PAIRED);
}

static int pair_remaining(struct match *match, struct error *error)
{
    match->backlog.sealed = true;
    return offer_ties(match, error) ? -1 : pending_messages_finish(match->pending, error);
}

/* Completes the halves that were paired on disk, in the batch that has just left the backlog. */
static int join_late_pairs(struct match *match, struct batch *batch, struct error *error)
{
    uint64_t end = (uint64_t)match->backlog.first << ADDRESS_SHIFT, address = 0;
    const struct link_event *partner = NULL;
    int status;
    while ((status = pending_messages_next_late(match->pending, end, &address, &partner, error)) > 0) {
        struct link_event *half = (struct link_event *)(batch->bytes + (uint32_t)address), other = *partner;
        bool is_send = half->event.kind == EVENT_SEND;
        join_halves(is_send ? half : &other, is_send ? &other : half);
    }
    return status;
}

/* Drops the receives that carry no fields, and counts the halves that stay alone. */
static void drop_bare_receives(const struct match *match, struct batch *batch)
{
    char *out = batch->bytes;
    const char *kept = batch->bytes; /* the first event that is not moved yet */
    const char *end = batch->bytes + batch->length;
    for (const char *at = kept; at < end;) {
        const struct event *event = (const struct event *)at;
        at += event->size;
        if (UNLIKELY(is_unpaired(event))) {
            const char *what = event->kind == EVENT_SEND ? "sends have no receive" : "receives have no send";
            if (event->flags & EVENT_EDGE)
                report_count(match->stage.source.run->report, FINDING_LEFT_OUT,
                             "messages cross the edge of a cut and are left out", 1, NULL);
            else
                stage_count_repair(&match->stage, what, event);
        } else if (event->kind == EVENT_RECEIVE && event->field_count == 0 && !match->keeps_receives) {
            size_t size = (size_t)((const char *)event - kept);
            memmove(out, kept, size);
            out += size;
            kept = at;
        }
    }
    memmove(out, kept, (size_t)(end - kept));
    batch->length = (size_t)(out + (end - kept) - batch->bytes);
}

static int pull_halves(struct match *match, struct error *error)
{
    int status = source_next(match->stage.input, &match->backlog.open.batch, error);
    if (status < 0)
        return -1;
    if (status == 0)
        return pair_remaining(match, error);
    const struct batch batch = match->backlog.open.batch;
    const struct event *last = NULL;
    FOR_EACH_EVENT(event, &batch)
    {
        if (is_unpaired(event) && add_half(match, event, error))
            return -1;
        last = event;
    }
    if (last && !is_tied(match, last) && offer_ties(match, error))
        return -1;
    return backlog_push(&match->backlog, error);
}

static int match_next(struct source *source, struct batch *batch, struct error *error)
{
    struct match *match = (struct match *)source;
    int status = backlog_take(&match->backlog, batch, error);
    if (status == 0 && !match->backlog.sealed)
        status = pull_halves(match, error) ? -1 : backlog_take(&match->backlog, batch, error);
    if (status > 0 && match->backlog.sealed && join_late_pairs(match, batch, error))
        return -1;
    /* Halves that stay alone cannot leave before the end. */
    if (status > 0 && match->has_halves && (match->backlog.sealed || !match->keeps_receives))
        drop_bare_receives(match, batch);
    return status ? status : !match->backlog.sealed;
}

static void match_release(struct stage *stage)
{
    struct match *match = (struct match *)stage;
    backlog_release(&match->backlog);
    pending_messages_destroy(match->pending);
    free(match->ties);
}

static struct source *match_create(struct source *input, bool keeps_receives, struct error *error)
{
    static const struct stage_class class = {sizeof(struct match), match_next, match_release, SOURCE_MATCHED};
    if (input && input->traits & SOURCE_MATCHED)
        return order_events(input, error);
    struct match *match = stage_create(&class, order_events(input, error), error);
    if (!match)
        return NULL;

    struct run *run = match->stage.source.run;
    match->keeps_receives = keeps_receives;
    match->backlog = (struct backlog){.run = run, .memory = run_share(run, SHARE_BACKLOG)};
    match->pending = pending_messages_create(run, &match->backlog, error);
    if (!match->pending) {
        source_destroy(&match->stage.source);
        return NULL;
    }
    return &match->stage.source;
}

struct source *match_events(struct source *input, struct error *error)
{
    return match_create(input, false, error);
}

struct source *match_events_keeping_receives(struct source *input, struct error *error)
{
    return match_create(input, true, error);
}
