#include <stdlib.h>

#include "base/array.h"
#include "stages/collectives.h"
#include "stages/stage.h"

struct splitter {
    struct stage stage;
    struct batch in;
    struct field *fields;
    size_t field_capacity, known_changes;
    uint32_t channels[ARGUMENT_COUNT];
    bool counts_requests;
    uint64_t steps[REQUEST_STEP_COUNT];
};

size_t collective_arguments(const struct definitions *definitions, const struct event *event,
                            const uint32_t channels[ARGUMENT_COUNT], struct field *fields)
{
    const struct collective *collective = event_collective(event);
    size_t count = 0;
    const int64_t numbers[ARGUMENT_COUNT] = {
        [ARGUMENT_SENT] = collective->sent,
        [ARGUMENT_RECEIVED] = collective->received,
        [ARGUMENT_IS_ROOT] =
            process_of(definitions, collective->root) == process_of(definitions, event->container),
        [ARGUMENT_COMMUNICATOR] = collective->communicator,
    };
    for (unsigned argument = ARGUMENT_SENT; argument < ARGUMENT_COUNT; argument++) {
        if (channels[argument] && (numbers[argument] || argument <= ARGUMENT_RECEIVED))
            fields[count++] = (struct field){.number = numbers[argument], .channel = channels[argument]};
    }
    return count;
}

static int add_arguments(struct splitter *splitter, const struct event *event, struct batch *out)
{
    if (ARRAY_RESERVE(splitter->fields, splitter->field_capacity,
                      event->field_count + (size_t)ARGUMENT_COUNT))
        return -1;
    size_t count = event->field_count;
    memcpy(splitter->fields, event_fields(event), count * sizeof *splitter->fields);
    count += collective_arguments(splitter->stage.source.definitions, event, splitter->channels,
                                  splitter->fields + count);
    struct event *point = batch_add(out, EVENT_POINT, event->time, event->container);
    if (!point)
        return -1;
    point->cpu = event->cpu;
    return batch_attach(out, point, splitter->fields, count, event_texts(event)) ? 0 : -1;
}

static int split_collectives_next(struct source *source, struct batch *batch, struct error *error)
{
    struct splitter *splitter = (struct splitter *)source;
    const struct definitions *definitions = source->definitions;
    int status = source_next(splitter->stage.input, batch, error);
    static const char *const losses[REQUEST_STEP_COUNT] = {
        [REQUEST_SEND_COMPLETED] = "completions of sends are left out: a message has no time for them",
        [REQUEST_TESTED] = "tests of requests are left out",
        [REQUEST_CANCELLED] = "requests were cancelled, and are left out",
    };
    for (size_t step = 0; status == 0 && splitter->counts_requests && step < REQUEST_STEP_COUNT; step++) {
        if (losses[step])
            report_count(source->run->report, ROUTINE_LEFT_OUT, losses[step], splitter->steps[step], NULL);
        splitter->steps[step] = 0;
    }
    if (status <= 0)
        return status;
    const struct event *call = batch_first(batch);
    while (call && call->kind < EVENT_COLLECTIVE)
        call = batch_after(batch, call);
    if (!call)
        return 1;

    for (; splitter->known_changes < definitions->change_count; splitter->known_changes++) {
        struct definition_change change = definitions->changes[splitter->known_changes];
        if (change.kind == DEFINITION_CHANNEL && !(definitions->channels[change.id].flags & CHANNEL_CODED))
            splitter->channels[definitions->channels[change.id].argument] = change.id;
    }
    batch_swap(batch, &splitter->in);
    batch->length = 0;
    const char *end = splitter->in.bytes + splitter->in.length;
    for (const char *at = splitter->in.bytes; at < end;) {
        const char *first = at;
        while (at < end && ((const struct event *)at)->kind < EVENT_COLLECTIVE)
            at += ((const struct event *)at)->size;
        if (batch_append(batch, first, (size_t)(at - first)))
            return fail_memory(error);
        if (at == end)
            break;
        const struct event *event = (const struct event *)at;
        at += event->size;
        if (event->kind == EVENT_REQUEST)
            splitter->steps[event_request(event)->step]++;
        else if (add_arguments(splitter, event, batch))
            return fail_memory(error);
    }
    return 1;
}

static void split_collectives_release(struct stage *stage)
{
    batch_release(&((struct splitter *)stage)->in);
    free(((struct splitter *)stage)->fields);
}

struct source *split_collectives(struct source *input, bool counts_requests, struct error *error)
{
    static const struct stage_class class = {sizeof(struct splitter), split_collectives_next,
                                             split_collectives_release, .maps_batches = true};
    struct splitter *splitter = stage_create(&class, input, error);
    if (!splitter)
        return NULL;
    splitter->counts_requests = counts_requests;
    return &splitter->stage.source;
}
