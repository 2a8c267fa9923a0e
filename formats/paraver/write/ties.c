#include "formats/paraver/write/ties.h"

#include <stdlib.h>

#include "base/array.h"
#include "stages/nest/schedule.h"
#include "stages/stage.h"

/* An instant is cut where it grows beyond this, and nothing more is put off while this much waits. */
enum { HELD_LIMIT = 4 << 20 };

/* A call of an instant, with the events up to the next entry. The first began earlier, and may be none. */
struct call {
    size_t begin, exit_end; /* offsets in the instant; it lasts if the second is 0 */
    uint32_t value;
    uint32_t last_sender; /* the latest call up to this one that can send, or NO_CALL */
    bool has_links;
    int64_t delay, link_delay;
};

#define NO_CALL UINT32_MAX

struct tie_breaker {
    struct stage stage;
    int64_t end;
    bool *is_call;       /* by value */
    int64_t *busy_until; /* by container: the time of its last event that was put off */
    struct batch in, instant;
    bool keeps_links, is_over;
    /* prv2dim reads communication records until it meets an endpoint, so sends move with their calls up to
     * this time, when the first has its endpoint. */
    int64_t sends_move_until;

    /* The latest instant is the end of the batch that is being filled. */
    int64_t time;
    uint32_t container;
    size_t start;
    uint32_t last_call; /* that it enters or leaves, or 0 */
    bool has_tie, has_link;

    struct call *calls;
    size_t call_capacity;
    uint32_t call_count;
    uint32_t first_sender;
    uint32_t completer, poster; /* of the receives that are over at this instant, and of the others */

    struct batch waiting;
    struct schedule schedule; /* of the events in `waiting`, whose offsets are its tracks */
    uint64_t serial;
};

static bool is_message(const struct tie_breaker *breaker, const struct event *event)
{
    return event_is_link(event) &&
           !(breaker->stage.source.definitions->channels[event->channel].flags & NO_MESSAGES);
}

static ALWAYS_INLINE int add_call(struct tie_breaker *breaker, size_t begin, uint32_t value)
{
    enum {
        SENDERS = 1 << ACTIVITY_COLLECTIVE | 1 << ACTIVITY_EXCHANGING | 1 << ACTIVITY_SENDING |
                  1 << ACTIVITY_POSTING_SEND
    };
    uint32_t index = breaker->call_count;
    if (ARRAY_RESERVE(breaker->calls, breaker->call_capacity, (size_t)index + 1))
        return -1;
    struct call *call = &breaker->calls[breaker->call_count++];
    *call =
        (struct call){.begin = begin, .value = value, .last_sender = index ? call[-1].last_sender : NO_CALL};
    unsigned activity = 1U << breaker->stage.source.definitions->values[value].activity;
    call->last_sender = activity & SENDERS ? index : call->last_sender;
    breaker->first_sender = breaker->first_sender == NO_CALL ? call->last_sender : breaker->first_sender;
    return 0;
}

/* Whole messages do not say where in an instant they were received, so no receive's place counts. Those that
 * are over go to the last call that can have completed them, since receiving later leads to no deadlock. */
static void choose_receivers(struct tie_breaker *breaker)
{
    breaker->completer = breaker->poster = NO_CALL;
    for (uint32_t i = 0; i < breaker->call_count; i++) {
        const struct call *call = &breaker->calls[i];
        enum activity activity = breaker->stage.source.definitions->values[call->value].activity;
        bool completes =
            activity == ACTIVITY_RECEIVING || activity == ACTIVITY_WAITING || activity == ACTIVITY_EXCHANGING;
        if (completes && (call->exit_end || breaker->completer == NO_CALL))
            breaker->completer = i;
        if (i > 0 && breaker->poster == NO_CALL &&
            (activity == ACTIVITY_POSTING_RECEIVE || (completes && !call->exit_end)))
            breaker->poster = i;
    }
}

static int list_calls(struct tie_breaker *breaker)
{
    breaker->call_count = 0;
    breaker->first_sender = NO_CALL;
    FOR_EACH_EVENT(event, &breaker->instant)
    {
        if (!breaker->is_call[event->value])
            continue;
        size_t offset = (size_t)((char *)event - breaker->instant.bytes);
        bool enters = event->kind == EVENT_PUSH;
        if ((breaker->call_count == 0 && add_call(breaker, 0, enters ? 0 : event->value)) ||
            (enters && add_call(breaker, offset, event->value)))
            return -1;
        struct call *call = &breaker->calls[breaker->call_count - 1];
        if (!enters && !call->exit_end && call->value == event->value)
            call->exit_end = offset + event->size;
    }
    return breaker->call_count ? 0 : add_call(breaker, 0, 0);
}

/* Sources put a send before or after its call's exit, so it goes to the nearest call of its kind. */
static struct call *owner_of(const struct tie_breaker *breaker, const struct event *link, uint32_t index)
{
    uint32_t owner = breaker->calls[index].last_sender;
    if (link->kind == EVENT_RECEIVE) {
        owner = event_link(link)->physical > link->time ? breaker->poster : breaker->completer;
        return &breaker->calls[owner == NO_CALL ? 0 : owner];
    }
    owner = owner == NO_CALL ? breaker->first_sender : owner;
    return &breaker->calls[owner == NO_CALL ? index : owner];
}

/* The call in whose part of the instant an event lies, which is `index` or a later one. */
static uint32_t call_at(const struct tie_breaker *breaker, const struct event *event, uint32_t index)
{
    size_t offset = (size_t)((const char *)event - breaker->instant.bytes);
    while (index + 1 < breaker->call_count && breaker->calls[index + 1].begin <= offset)
        index++;
    return index;
}

/* Marks the calls that have messages. Gives where the run of bare calls ends that the first entry begins. */
static size_t assign_links(struct tie_breaker *breaker)
{
    size_t bare_end = breaker->instant.length;
    uint32_t index = 0;
    FOR_EACH_EVENT(event, &breaker->instant)
    {
        index = call_at(breaker, event, index);
        size_t offset = (size_t)((char *)event - breaker->instant.bytes);
        if (is_message(breaker, event))
            owner_of(breaker, event, index)->has_links = true;
        else if (index > 0 && !breaker->is_call[event->value] && offset < bare_end)
            bare_end = offset;
    }
    return bare_end;
}

/* Sets the delays. Gives the call that goes ahead of the first entry, or NULL. */
static const struct call *plan_calls(struct tie_breaker *breaker, size_t bare_end)
{
    const struct value *values = breaker->stage.source.definitions->values;
    int64_t busy_until = breaker->busy_until[breaker->container];
    int64_t delay = busy_until > breaker->time ? busy_until - breaker->time : 0;
    bool is_taken = breaker->calls[0].value || busy_until >= breaker->time;
    const struct call *first = is_taken ? breaker->calls : NULL;
    const struct call *ahead = NULL;
    bool may_pass = !is_taken;
    bool has_late_links = false;
    for (struct call *call = breaker->calls; call < breaker->calls + breaker->call_count; call++) {
        enum activity activity = values[call->value].activity;
        bool posts = activity == ACTIVITY_POSTING_SEND || activity == ACTIVITY_POSTING_RECEIVE;
        first = first || call == breaker->calls ? first : call;
        bool is_tied = call->has_links && first && call != first && !(posts && call->value == first->value);
        bool may_move = breaker->time + delay < breaker->end && breaker->waiting.length < HELD_LIMIT;
        if (is_tied && call->exit_end && may_pass && call->exit_end <= bare_end) {
            first = ahead = call;
        } else if (may_move &&
                   ((is_tied && call->exit_end) || (has_late_links && activity == ACTIVITY_COLLECTIVE))) {
            has_late_links = activity != ACTIVITY_COLLECTIVE;
            first = call;
            delay++;
        }
        call->delay = delay;
        call->link_delay = delay + (is_tied && call != first && may_move && !call->exit_end);
        may_pass &= call == breaker->calls || (!call->has_links && call->exit_end);
    }
    return ahead;
}

/* Leaves the attributes of a step that is put off at their time, unless they are a collective's arguments. */
static int leave_fields(struct tie_breaker *breaker, struct event *step, struct batch *out)
{
    const struct field *fields = event_fields(step);
    for (size_t i = 0; i < step->field_count; i++) {
        if (breaker->stage.source.definitions->channels[fields[i].channel].argument)
            return 0;
    }
    struct event *point = batch_add(out, EVENT_POINT, step->time, step->container);
    if (!point)
        return -1;
    point->cpu = step->cpu;
    if (!batch_attach(out, point, fields, step->field_count, event_texts(step)))
        return -1;
    step->field_count = 0;
    return 0;
}

static NEVER_INLINE int pass_on(struct tie_breaker *breaker, const struct event *event, int64_t delay,
                                struct batch *out)
{
    size_t offset = breaker->waiting.length;
    bool is_early_send = event->kind != EVENT_RECEIVE && event->time <= breaker->sends_move_until;
    bool stays = !delay || (breaker->keeps_links && event_is_link(event) && !is_early_send);
    struct event *copy = batch_copy(stays ? out : &breaker->waiting, event);
    if (copy && stays && event_is_link(copy))
        event_link(copy)->call_delay = (uint32_t)delay;
    if (!copy || stays)
        return copy ? 0 : -1;
    bool is_step = copy->kind == EVENT_PUSH || copy->kind == EVENT_POP;
    if (is_step && copy->field_count && leave_fields(breaker, copy, out))
        return -1;
    copy->time += delay;
    if (event_is_link(copy) && event_link(copy)->physical < copy->time)
        event_link(copy)->physical = copy->time;
    if (breaker->busy_until[copy->container] < copy->time)
        breaker->busy_until[copy->container] = copy->time;
    return schedule_add(&breaker->schedule, (struct deadline){.key = key_of(copy->time, copy->container, 0),
                                                              .serial = --breaker->serial,
                                                              .track = (uint32_t)offset});
}

static ALWAYS_INLINE void note_send(struct tie_breaker *breaker, const struct event *event, uint32_t call,
                                    int64_t delay)
{
    int64_t until = delay ? event->time + delay : event->time - 1;
    if (LIKELY(until >= breaker->sends_move_until))
        return;
    enum activity activity = breaker->stage.source.definitions->values[call].activity;
    if (event->kind != EVENT_RECEIVE && is_message(breaker, event) &&
        (activity == ACTIVITY_SENDING || activity == ACTIVITY_POSTING_SEND ||
         activity == ACTIVITY_EXCHANGING))
        breaker->sends_move_until = until;
}

/* Passes on the events between two offsets, the first of which is in the part of call `index`. */
static int pass_range(struct tie_breaker *breaker, size_t begin, size_t end, uint32_t index,
                      struct batch *out)
{
    while (begin < end) {
        const struct event *event = (const struct event *)(breaker->instant.bytes + begin);
        begin += event->size;
        index = call_at(breaker, event, index);
        const struct call *owner = is_message(breaker, event) ? owner_of(breaker, event, index) : NULL;
        int64_t delay = owner ? owner->link_delay : breaker->calls[index].delay;
        if (owner)
            note_send(breaker, event, owner->value, delay);
        bool is_unchanged = !delay && !event_is_link(event);
        if (is_unchanged ? !batch_copy(out, event) : pass_on(breaker, event, delay, out))
            return -1;
    }
    return 0;
}

static int take_instant(struct tie_breaker *breaker, struct batch *out)
{
    size_t length = out->length - breaker->start;
    out->length = breaker->start;
    breaker->instant.length = 0;
    return length ? batch_append(&breaker->instant, out->bytes + breaker->start, length) : 0;
}

static NEVER_INLINE int rearrange_instant(struct tie_breaker *breaker, struct batch *out)
{
    if (take_instant(breaker, out) || list_calls(breaker))
        return -1;
    choose_receivers(breaker);
    const struct call *ahead = plan_calls(breaker, assign_links(breaker));
    size_t length = breaker->instant.length;
    if (!ahead)
        return pass_range(breaker, 0, length, 0, out);
    uint32_t index = (uint32_t)(ahead - breaker->calls);
    size_t entry = breaker->calls[1].begin;
    bool failed = pass_range(breaker, 0, entry, 0, out) ||
                  pass_range(breaker, ahead->begin, ahead->exit_end, index, out) ||
                  pass_range(breaker, entry, ahead->begin, 1, out) ||
                  pass_range(breaker, ahead->exit_end, length, index, out);
    return failed ? -1 : 0;
}

/* Ends the latest instant, and passes on what was put off until the next one. */
static inline int begin_instant(struct tie_breaker *breaker, int64_t time, uint32_t container,
                                struct batch *out)
{
    bool is_late = breaker->busy_until[breaker->container] >= breaker->time;
    if (((breaker->has_tie && breaker->has_link) || is_late) && rearrange_instant(breaker, out))
        return -1;
    while (schedule_is_due(&breaker->schedule, key_of(time, container, 1))) {
        size_t offset = schedule_take(&breaker->schedule).track;
        if (!batch_copy(out, (const struct event *)(breaker->waiting.bytes + offset)))
            return -1;
        breaker->waiting.length = breaker->schedule.count ? breaker->waiting.length : 0;
    }
    breaker->time = time;
    breaker->container = container;
    breaker->start = out->length;
    breaker->last_call = 0;
    breaker->has_tie = breaker->has_link = false;
    return 0;
}

/* The latest instant may go on in the next batch, so it stays behind. */
static int pass_batch(struct tie_breaker *breaker, struct batch *out)
{
    breaker->start = out->length;
    if (batch_append(out, breaker->instant.bytes, breaker->instant.length))
        return -1;
    if (breaker->is_over)
        return begin_instant(breaker, INT64_MAX, 0, out);
    FOR_EACH_EVENT(event, &breaker->in)
    {
        if (event_is_link(event))
            event_link(event)->call_delay = 0;
        bool goes_on = event->time == breaker->time && event->container == breaker->container &&
                       out->length - breaker->start < HELD_LIMIT;
        if ((!goes_on && begin_instant(breaker, event->time, event->container, out)) ||
            !batch_copy(out, event))
            return -1;
        bool is_step = breaker->is_call[event->value];
        breaker->has_tie |= is_step && breaker->last_call && event->kind == EVENT_PUSH;
        breaker->last_call = is_step ? event->value : breaker->last_call;
        if (event_is_link(event) && !breaker->has_tie)
            note_send(breaker, event, breaker->last_call, 0);
        breaker->has_link |= event_is_link(event);
    }
    return take_instant(breaker, out);
}

static int tie_breaker_next(struct source *source, struct batch *batch, struct error *error)
{
    struct tie_breaker *breaker = (struct tie_breaker *)source;
    int status = breaker->is_over ? 0 : source_next(breaker->stage.input, &breaker->in, error);
    if (status < 0 || breaker->is_over)
        return status;
    breaker->is_over = status == 0;
    return pass_batch(breaker, batch) ? fail_memory(error) : 1;
}

static void tie_breaker_release(struct stage *stage)
{
    struct tie_breaker *breaker = (struct tie_breaker *)stage;
    free(breaker->is_call);
    free(breaker->busy_until);
    free(breaker->calls);
    batch_release(&breaker->in);
    batch_release(&breaker->instant);
    batch_release(&breaker->waiting);
    schedule_release(&breaker->schedule);
}

struct source *break_ties(struct source *input, int64_t end, bool keeps_links, struct error *error)
{
    static const struct stage_class class = {sizeof(struct tie_breaker), tie_breaker_next,
                                             tie_breaker_release, 0};
    struct tie_breaker *breaker = stage_create(&class, input, error);
    if (!breaker)
        return NULL;
    struct source *source = &breaker->stage.source;
    const struct definitions *definitions = source->definitions;
    source->traits &= ~(unsigned)SOURCE_NESTED;
    breaker->end = end;
    breaker->keeps_links = keeps_links;
    breaker->sends_move_until = INT64_MAX;
    breaker->time = -TIME_LIMIT;
    breaker->is_call = calloc(definitions->value_count + 1, sizeof *breaker->is_call);
    breaker->busy_until = calloc(definitions->container_count + 1, sizeof *breaker->busy_until);
    if (!breaker->is_call || !breaker->busy_until) {
        source_destroy(source);
        fail_memory(error);
        return NULL;
    }
    for (uint32_t id = 0; id <= definitions->container_count; id++)
        breaker->busy_until[id] = INT64_MIN;
    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        const struct channel *channel = &definitions->channels[definitions->values[id].channel];
        breaker->is_call[id] = definitions->values[id].paradigm == PARADIGM_MPI &&
                               channel->kind == CHANNEL_STATE && !(channel->flags & CHANNEL_VERBATIM);
    }
    return source;
}
