#include "stages/split.h"

#include "stages/stage.h"

struct splitter {
    struct stage stage;
    struct batch input;
    uint64_t messages, lone_halves, logical_times;
};

static void make_half(struct event *half, enum event_kind kind, uint64_t serial, int64_t time,
                      int64_t peer_time)
{
    struct link *link = event_link(half);
    half->kind = (uint8_t)kind;
    half->time = time;
    link->physical = time;
    link->key[0] = serial;
    link->key[1] = (uint64_t)peer_time;
}

static int split_message(struct splitter *splitter, const struct event *message, struct batch *out)
{
    const struct link *link = event_link(message);
    uint64_t serial = ++splitter->messages;
    splitter->logical_times +=
        message->time != link->physical || link->arrival.logical != link->arrival.physical;

    struct event *send = batch_copy(out, message);
    if (!send)
        return -1;
    make_half(send, EVENT_SEND, serial, link->physical, link->arrival.physical);

    struct event *receive = batch_add(out, EVENT_RECEIVE, 0, link->peer);
    if (!receive)
        return -1;
    receive->cpu = link->peer_cpu;
    receive->channel = message->channel;
    receive->value = message->value;
    *event_link(receive) = *link;
    event_link(receive)->peer = message->container;
    event_link(receive)->peer_cpu = message->cpu;
    make_half(receive, EVENT_RECEIVE, serial, link->arrival.physical, link->physical);
    return 0;
}

static int split_event(struct splitter *splitter, const struct event *event, struct batch *out)
{
    if (!event_is_link(event))
        return batch_copy(out, event) ? 0 : -1;
    if (event->kind == EVENT_MESSAGE && event_link(event)->peer)
        return split_message(splitter, event, out);
    splitter->lone_halves += !(event->flags & EVENT_PAIRED);
    if (!event->field_count)
        return 0;
    struct event *point = batch_add(out, EVENT_POINT, event->time, event->container);
    if (!point)
        return -1;
    point->cpu = event->cpu;
    return batch_attach(out, point, event_fields(event), event->field_count, event_texts(event)) ? 0 : -1;
}

static int splitter_next(struct source *source, struct batch *batch, struct error *error)
{
    struct splitter *splitter = (struct splitter *)source;
    int status = source_next(splitter->stage.input, &splitter->input, error);
    if (status == 0) {
        struct report *report = splitter->stage.source.run->report;
        report_count(report, FINDING_LEFT_OUT, "sends or receives with no partner are left out",
                     splitter->lone_halves, NULL);
        report_count(report, ROUTINE_LEFT_OUT,
                     "messages keep their physical times, and their logical ones are left out",
                     splitter->logical_times, NULL);
        splitter->lone_halves = splitter->logical_times = 0;
    }
    if (status <= 0)
        return status;
    FOR_EACH_EVENT(event, &splitter->input)
    {
        if (split_event(splitter, event, batch))
            return fail_memory(error);
    }
    return 1;
}

static void splitter_release(struct stage *stage)
{
    batch_release(&((struct splitter *)stage)->input);
}

struct source *split_messages(struct source *input, struct error *error)
{
    static const struct stage_class class = {
        .size = sizeof(struct splitter), .next = splitter_next, .release = splitter_release};
    struct splitter *splitter = stage_create(&class, input, error);
    if (!splitter)
        return NULL;
    splitter->stage.source.traits &= SOURCE_NESTED;
    return &splitter->stage.source;
}
