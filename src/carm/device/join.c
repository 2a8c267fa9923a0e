#include "carm/device/join.h"

#include <stdlib.h>

#include "base/array.h"
#include "carm/device/counts.h"
#include "carm/device/pairing.h"
#include "formats/read.h"
#include "model/spell.h"
#include "stages/observe.h"
#include "stages/order.h"
#include "stages/stage.h"

enum side { TRACE, COUNTERS };

/* A kernel with counters. Those of one key and rank are linked in order of time. */
struct partner {
    size_t offset; /* in `kernels` */
    size_t next;   /* from 1, or 0 */
    bool is_taken;
};

struct joiner {
    struct stage stage;
    const char *path;
    struct source *counters; /* kept for its definitions */
    struct pairing runs[2];
    uint32_t *channels; /* by the counters' channel: the trace's, or 0 if it is not copied */

    struct batch kernels;
    struct partner *partners;
    size_t count, capacity;
    struct map queues; /* key, rank -> the first partner that is left, from 1 */

    struct batch input;
    struct field *fields;
    size_t field_capacity;
    struct buffer texts;
    uint64_t joined, unjoined;
    uint32_t first_unjoined; /* a value */
    bool has_ended;
};

static bool is_kernel(const struct pairing *run, const struct event *event)
{
    return event->kind == EVENT_INTERVAL && run->keys[event->value];
}

static const struct event *partner_event(const struct joiner *joiner, const struct partner *partner)
{
    return (const struct event *)(joiner->kernels.bytes + partner->offset);
}

static int collect_partners(void *context, const struct batch *batch, struct error *error)
{
    struct joiner *joiner = context;
    FOR_EACH_EVENT(event, batch)
    {
        if (!is_kernel(&joiner->runs[COUNTERS], event))
            continue;
        if (ARRAY_RESERVE(joiner->partners, joiner->capacity, joiner->count + 1))
            return fail_memory(error);
        joiner->partners[joiner->count++].offset = joiner->kernels.length;
        if (batch_put(&joiner->kernels, event, error))
            return -1;
    }
    return 0;
}

static int link_partners(struct joiner *joiner, struct error *error)
{
    const struct pairing *run = &joiner->runs[COUNTERS];
    for (size_t i = joiner->count; i-- > 0;) {
        const struct event *event = partner_event(joiner, &joiner->partners[i]);
        uint64_t *first = map_insert(&joiner->queues, run->keys[event->value], run->ranks[event->container]);
        if (!first)
            return fail_memory(error);
        joiner->partners[i].next = (size_t)*first;
        *first = i + 1;
    }
    return 0;
}

static int copy_channels(struct joiner *joiner, struct error *error)
{
    const struct definitions *from = joiner->counters->definitions;
    struct definitions *to = joiner->stage.source.definitions;
    joiner->channels = calloc((size_t)from->channel_count + 1, sizeof *joiner->channels);
    if (!joiner->channels)
        return fail_memory(error);
    uint32_t own_count = to->channel_count;
    for (uint32_t id = 1; id <= from->channel_count; id++) {
        const struct channel *channel = &from->channels[id];
        if (!is_device_channel(channel->name))
            continue;
        for (uint32_t own = 1; own <= own_count; own++) {
            if (to->channels[own].kind == channel->kind && strcmp(to->channels[own].name, channel->name) == 0)
                joiner->channels[id] = own;
        }
        if (!joiner->channels[id])
            joiner->channels[id] = define_channel(to, 0, channel, error);
        if (!joiner->channels[id])
            return -1;
    }
    return 0;
}

/* The counts that the kernel had give way. */
static int add_joined(struct joiner *joiner, const struct event *kernel, const struct event *partner,
                      struct batch *batch)
{
    const struct channel *channels = joiner->stage.source.definitions->channels;
    size_t count = 0;
    if (ARRAY_RESERVE(joiner->fields, joiner->field_capacity,
                      (size_t)kernel->field_count + partner->field_count))
        return -1;
    joiner->texts.length = 0;
    buffer_append(&joiner->texts, event_texts(kernel).bytes, event_texts(kernel).length);
    for (size_t i = 0; i < kernel->field_count; i++) {
        if (!is_device_channel(channels[event_fields(kernel)[i].channel].name))
            joiner->fields[count++] = event_fields(kernel)[i];
    }
    for (size_t i = 0; i < partner->field_count; i++) {
        struct field field = event_fields(partner)[i];
        if (!joiner->channels[field.channel])
            continue;
        if (!field_is_number(&field)) {
            struct spelling spelling;
            spell_field(&spelling, joiner->counters->definitions, partner, &field);
            field.type = FIELD_TEXT;
            field.text.offset = (uint32_t)joiner->texts.length;
            field.text.length = (uint32_t)spelling.text.length;
            buffer_append(&joiner->texts, spelling.text.bytes, spelling.text.length);
        }
        field.channel = joiner->channels[field.channel];
        joiner->fields[count++] = field;
    }

    struct event *event = batch_add(batch, EVENT_INTERVAL, kernel->time, kernel->container);
    if (!event || joiner->texts.failed)
        return -1;
    event->cpu = kernel->cpu;
    event->channel = kernel->channel;
    event->value = kernel->value;
    event->flags = kernel->flags;
    *interval_end(event) = *interval_end(kernel);
    return batch_attach(batch, event, joiner->fields, count, buffer_text(&joiner->texts)) ? 0 : -1;
}

static int join_event(struct joiner *joiner, const struct event *event, struct batch *batch,
                      struct error *error)
{
    const struct pairing *run = &joiner->runs[TRACE];
    if (UNLIKELY(event->flags & EVENT_EDGE))
        report_note(joiner->stage.source.run->report, "the trace is cut or filtered, so its Nth kernel of a "
                                                      "name may not be the run's; join first, with -o");
    if (!is_kernel(run, event))
        return batch_put(batch, event, error);
    uint64_t *first = map_find(&joiner->queues, run->keys[event->value], run->ranks[event->container]);
    if (!first || !*first) {
        if (joiner->unjoined++ == 0)
            joiner->first_unjoined = event->value;
        return batch_put(batch, event, error);
    }
    struct partner *partner = &joiner->partners[*first - 1];
    *first = partner->next;
    partner->is_taken = true;
    joiner->joined++;
    return add_joined(joiner, event, partner_event(joiner, partner), batch) ? fail_memory(error) : 0;
}

static int end_join(struct joiner *joiner, struct error *error)
{
    struct report *report = joiner->stage.source.run->report;
    const char *traced = joiner->stage.source.definitions->values[joiner->first_unjoined].label;
    const char *profiled = "";
    for (size_t i = joiner->count; i-- > 0;) {
        if (!joiner->partners[i].is_taken)
            profiled =
                joiner->counters->definitions->values[partner_event(joiner, &joiner->partners[i])->value]
                    .label;
    }
    if (!joiner->joined && !joiner->unjoined)
        return fail(error,
                    "--kernel-counters: the trace has no kernels with both their ends, as those of Nsight "
                    "Systems, rocprof and PyTorch have");
    if (!joiner->joined)
        return fail(
            error,
            "%s: none of its kernels is in the trace; it starts with `%.200s`, and the trace with `%.200s`",
            joiner->path, profiled, traced);
    report_count(report, FINDING_LEFT_OUT,
                 "kernels of the trace have no partner with counters, and are left out", joiner->unjoined,
                 "%.120s", traced);
    report_count(report, FINDING_LEFT_OUT,
                 "kernels with counters have no partner in the trace, and are left out",
                 joiner->count - joiner->joined, "%.120s", profiled);
    if (joiner->runs[TRACE].process_count != joiner->runs[COUNTERS].process_count)
        report_note(report, "processes are joined in order, and %u in the trace use a GPU, but %u in %s",
                    joiner->runs[TRACE].process_count, joiner->runs[COUNTERS].process_count, joiner->path);
    return 0;
}

static int joiner_next(struct source *source, struct batch *batch, struct error *error)
{
    struct joiner *joiner = (struct joiner *)source;
    int status = source_next(joiner->stage.input, &joiner->input, error);
    if (status == 0 && !joiner->has_ended) {
        joiner->has_ended = true;
        return end_join(joiner, error);
    }
    for (const struct event *event = status > 0 ? batch_first(&joiner->input) : NULL; event;
         event = batch_after(&joiner->input, event)) {
        if (join_event(joiner, event, batch, error))
            return -1;
    }
    return status;
}

static void joiner_release(struct stage *stage)
{
    struct joiner *joiner = (struct joiner *)stage;
    source_destroy(joiner->counters);
    pairing_release(&joiner->runs[TRACE]);
    pairing_release(&joiner->runs[COUNTERS]);
    free(joiner->channels);
    batch_release(&joiner->kernels);
    free(joiner->partners);
    map_release(&joiner->queues);
    batch_release(&joiner->input);
    free(joiner->fields);
    buffer_release(&joiner->texts);
}

static int prepare_join(struct joiner *joiner, struct error *error)
{
    joiner->runs[TRACE].definitions = joiner->stage.source.definitions;
    joiner->runs[COUNTERS].definitions = joiner->counters->definitions;
    if (pair_runs(joiner->runs, error) || consume_events(joiner->counters, collect_partners, joiner, error))
        return -1;
    if (!joiner->count)
        return fail(error, "%s: has no kernels; expected the counters of Nsight Compute, rocprof or PyTorch",
                    joiner->path);
    return link_partners(joiner, error) || copy_channels(joiner, error) ? -1 : 0;
}

struct source *join_kernel_counters(struct source *input, const char *path, struct error *error)
{
    static const struct stage_class class = {sizeof(struct joiner), joiner_next, joiner_release, 0};
    /* The small file first, so that a fault in it shows early. */
    struct source *counters =
        order_events_now(read_trace(path, &(struct read_options){0}, input->run, error), error);
    if (!counters) {
        source_destroy(input);
        return NULL;
    }
    struct joiner *joiner = stage_create(&class, order_events_now(input, error), error);
    if (!joiner) {
        source_destroy(counters);
        return NULL;
    }
    joiner->path = path;
    joiner->counters = counters;
    if (prepare_join(joiner, error) == 0)
        return &joiner->stage.source;
    source_destroy(&joiner->stage.source);
    return NULL;
}
