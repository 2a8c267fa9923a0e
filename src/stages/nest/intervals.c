/* Turns intervals into stack entries, for nest_events. */
#include "base/array.h"
#include "stages/nest/nester.h"

/* Past so many bytes of intervals that begin together, the longest is outermost only piece by piece. */
enum { GATHERED_LIMIT = 4 << 20 };

/* Without a reading here, the gap before the interval would share in its counts. */
static int emit_zeros(struct nester *nester, const struct event *interval, struct field *counts, size_t count)
{
    struct life *life = &nester->lives[interval->container];
    if (life->has_reading && life->last_reading == interval->time)
        return 0;
    note_reading(life, interval);
    for (size_t i = 0; i < count; i++)
        counts[i] = (struct field){.channel = counts[i].channel};
    struct event *sample = nester_emit(nester, interval, EVENT_SAMPLE);
    if (sample)
        sample->flags = EVENT_CONTINUES;
    return nester_attach(nester, sample, counts, count, interval);
}

static int keep_counts(struct nester *nester, struct track_state *stack, const struct field *counts,
                       size_t count)
{
    if (stack->count_total)
        report_note(nester->stage.source.run->report,
                    "intervals with counts overlap on one thread, so the outer one's counts go to the time "
                    "after the inner one; give each a lane of its own for true rates");
    if (ARRAY_RESERVE(stack->counts, stack->count_capacity, stack->count_total + count))
        return fail_memory(nester->error);
    memcpy(stack->counts + stack->count_total, counts, count * sizeof *counts);
    stack->count_total += count;
    return 0;
}

static int open_interval(struct nester *nester, const struct event *interval)
{
    size_t count = 0;
    uint32_t track = nester_track(nester, interval->container, interval->channel);
    struct field *fields = nester_split_fields(nester, interval, CHANNEL_COUNTER, &count);
    if (!track || !fields)
        return -1;
    size_t others = interval->field_count - count;
    if (count && (keep_counts(nester, &nester->track_states[track], fields + others, count) ||
                  emit_zeros(nester, interval, fields + others, count)))
        return -1;

    uint64_t mark = ++nester->last_serial << MARK_SERIAL_SHIFT | count;
    if (nester_attach(nester, stacks_enter(nester, track, interval, interval->value, mark), fields, others,
                      interval))
        return -1;
    state_stack_top(&nester->track_states[track].open)->until = *interval_end(interval);
    struct deadline end = {.key = key_of(*interval_end(interval), interval->container, STEP_END_INTERVAL),
                           .serial = nester->last_serial,
                           .track = track,
                           .cpu = interval->cpu};
    if (end.key.time == interval->time)
        return intervals_close(nester, &end);
    return schedule_add(&nester->schedule, end) ? fail_memory(nester->error) : 0;
}

/* Nothing waits for the end of its instant, and the next event of the input is in another. */
static bool is_alone(const struct nester *nester, const struct event *event)
{
    const struct event *next = batch_after(&nester->input, event);
    return !nester->instant_is_open && next &&
           (next->time != event->time || next->container != event->container);
}

int intervals_gather(struct nester *nester, const struct event *event)
{
    if (*interval_end(event) < event->time) {
        stage_count_repair(&nester->stage, "states end before they begin and are left out", event);
        return 0;
    }
    if (is_alone(nester, event))
        return open_interval(nester, event);
    if (!batch_copy(&nester->intervals, event))
        return fail_memory(nester->error);
    if (nester->intervals.length >= GATHERED_LIMIT)
        return intervals_open(nester);
    return nester_await_instant(nester, event);
}

/* Empty ones come first, and then the longest, which holds the others. */
static struct key opening_key(const struct event *interval, size_t offset)
{
    int64_t end = *interval_end(interval);
    return key_of(end == interval->time ? INT64_MIN : ~end, 0, (uint32_t)offset);
}

int intervals_open(struct nester *nester)
{
    struct batch *intervals = &nester->intervals;
    if (ARRAY_RESERVE(nester->interval_keys, nester->interval_key_capacity,
                      2 * (intervals->length / sizeof(struct event))))
        return fail_memory(nester->error);
    struct key *keys = nester->interval_keys;
    size_t count = 0;
    FOR_EACH_EVENT(interval, intervals)
    keys[count++] = opening_key(interval, (size_t)((char *)interval - intervals->bytes));
    if (count > 1)
        keys_sort(keys, count, keys + count);

    intervals->length = 0;
    for (size_t i = 0; i < count; i++) {
        if (open_interval(nester, (const struct event *)(intervals->bytes + key_position(keys[i]))))
            return -1;
    }
    return 0;
}

/* A set, a pop or its container's end may have closed it already. */
int intervals_close(struct nester *nester, const struct deadline *deadline)
{
    const struct state_stack *stack = &nester->track_states[deadline->track].open;
    const struct event place = {
        .time = deadline->key.time, .container = key_container(deadline->key), .cpu = deadline->cpu};
    for (size_t index = stack->depth; index-- > 0;) {
        if (stack->states[index].mark >> MARK_SERIAL_SHIFT != deadline->serial)
            continue;
        if (index + 1 != stack->depth)
            stage_count_repair(&nester->stage, "regions end before others that began inside them", &place);
        return stacks_leave(nester, deadline->track, index, &place);
    }
    return 0;
}
