#include "tests/unit/sketch.h"
#include "tdl/meanings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"

struct replay {
    struct source source;
    const struct sketch *sketch;
    size_t offset;
};

void sketch_init(struct sketch *sketch)
{
    *sketch = (struct sketch){.events_per_batch = 3};
    run_init(&sketch->run);
    sketch->run.tmpdir = ".";
    sketch->run.report = report_create();
    sketch->definitions = definitions_create(&sketch->error);
    REQUIRE(sketch->run.report && sketch->definitions);
}

void sketch_use_threads(struct sketch *sketch, unsigned threads)
{
    workers_destroy(sketch->run.workers);
    sketch->run.threads = threads;
    sketch->run.workers = workers_create(threads);
    REQUIRE(sketch->run.workers);
}

void sketch_release(struct sketch *sketch)
{
    workers_destroy(sketch->run.workers);
    report_destroy(sketch->run.report);
    definitions_destroy(sketch->definitions);
    batch_release(&sketch->events);
    buffer_release(&sketch->story);
}

uint32_t sketch_container(struct sketch *sketch, const char *name, uint32_t parent, enum role role)
{
    struct container container = blank_container;
    container.name = name;
    container.parent = parent;
    container.role = role;
    uint32_t id = define_container(sketch->definitions, 0, &container, &sketch->error);
    REQUIRE(id);
    return id;
}

uint32_t sketch_channel(struct sketch *sketch, const char *name, enum channel_kind kind)
{
    struct channel channel = blank_channel;
    channel.name = name;
    channel.kind = kind;
    channel.priority = kind == CHANNEL_STATE;
    uint32_t id = define_channel(sketch->definitions, 0, &channel, &sketch->error);
    REQUIRE(id);
    return id;
}

uint32_t sketch_value(struct sketch *sketch, uint32_t channel, const char *label)
{
    const struct definitions *definitions = sketch->definitions;
    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        if (definitions->values[id].channel == channel && strcmp(definitions->values[id].label, label) == 0)
            return id;
    }
    struct value value = blank_value;
    struct meanings *meanings = NULL;
    if (strstr(label, "MPI_"))
        REQUIRE(meaning_of_label(&meanings, label, &value, &sketch->error) == 0);
    value.label = label;
    value.channel = channel;
    uint32_t id = define_value(sketch->definitions, 0, &value, &sketch->error);
    meanings_destroy(meanings);
    REQUIRE(id);
    return id;
}

struct event *sketch_event(struct sketch *sketch, enum event_kind kind, int64_t time, uint32_t container,
                           uint32_t channel, const char *label)
{
    struct event *event = batch_add(&sketch->events, kind, time, container);
    REQUIRE(event);
    event->channel = channel;
    event->value = label ? sketch_value(sketch, channel, label) : 0;
    event->flags = kind == EVENT_POP && !label ? EVENT_ENDS_TOP : 0;
    return event;
}

struct event *sketch_interval(struct sketch *sketch, int64_t begin, int64_t end, uint32_t container,
                              uint32_t channel, const char *label)
{
    struct event *event = sketch_event(sketch, EVENT_INTERVAL, begin, container, channel, label);
    *interval_end(event) = end;
    return event;
}

struct event *sketch_half(struct sketch *sketch, enum event_kind kind, int64_t time, uint32_t container,
                          uint32_t channel, uint64_t key)
{
    struct event *event = sketch_event(sketch, kind, time, container, channel, NULL);
    event_link(event)->physical = time;
    event_link(event)->key[0] = key;
    return event;
}

struct event *sketch_attach(struct sketch *sketch, struct event *event, struct field field)
{
    event = batch_attach(&sketch->events, event, &field, 1, text_of(""));
    REQUIRE(event);
    return event;
}

static int replay_next(struct source *source, struct batch *batch, struct error *error)
{
    struct replay *replay = (struct replay *)source;
    const struct batch *events = &replay->sketch->events;
    for (size_t i = 0; i < replay->sketch->events_per_batch && replay->offset < events->length; i++) {
        const struct event *event = (const struct event *)(events->bytes + replay->offset);
        if (!batch_copy(batch, event))
            return fail_memory(error);
        replay->offset += event->size;
    }
    return batch->length > 0;
}

static void replay_destroy(struct source *source)
{
    free(source);
}

struct source *sketch_source(struct sketch *sketch)
{
    struct replay *replay = calloc(1, sizeof *replay);
    REQUIRE(replay);
    replay->source = (struct source){.next = replay_next,
                                     .destroy = replay_destroy,
                                     .definitions = sketch->definitions,
                                     .run = &sketch->run};
    replay->sketch = sketch;
    return &replay->source;
}

static void pull_all(struct sketch *sketch, struct source *source, struct batch *all)
{
    REQUIRE(source);
    struct batch batch = {0};
    int status = 1;
    while (status > 0) {
        status = source_next(source, &batch, &sketch->error);
        FOR_EACH_EVENT(event, &batch)
        REQUIRE(batch_copy(all, event));
    }
    CHECK_STRING(status ? sketch->error.text : "", "");
    batch_release(&batch);
}

void sketch_drain(struct sketch *sketch, struct source *source, struct batch *all)
{
    pull_all(sketch, source, all);
    source_destroy(source);
}

static void tell_event(struct buffer *story, const struct definitions *definitions, const struct event *event)
{
    buffer_printf(story, "%" PRId64 " %s %s%s", event->time, definitions->containers[event->container].name,
                  event->flags & EVENT_CONTINUES ? "~" : "", event_kind_names[event->kind]);
    if (event->value)
        buffer_printf(story, " %s", definitions->values[event->value].label);
    if (event->kind == EVENT_MESSAGE)
        buffer_printf(story, " to %s at %" PRId64, definitions->containers[event_link(event)->peer].name,
                      event_link(event)->arrival.physical);
    for (size_t i = 0; i < event->field_count; i++) {
        const struct field *field = &event_fields(event)[i];
        char number[NUMBER_ROOM];
        *print_decimal(number, decimal_reduce((struct decimal){field->number, field->exponent})) = '\0';
        buffer_printf(story, " %s=%s", definitions->channels[field->channel].name, number);
    }
    buffer_append_string(story, "; ");
}

const char *sketch_tell(struct sketch *sketch, struct source *source)
{
    struct batch all = {0};
    pull_all(sketch, source, &all);
    sketch->story.length = 0;
    FOR_EACH_EVENT(event, &all)
    tell_event(&sketch->story, source->definitions, event);
    source_destroy(source);
    batch_release(&all);
    return buffer_string(&sketch->story);
}

uint64_t sketch_findings(const struct sketch *sketch, const char *part)
{
    uint64_t count = 0;
    for (size_t i = 0; report_finding(sketch->run.report, i); i++) {
        const struct finding *finding = report_finding(sketch->run.report, i);
        count += strstr(finding->what, part) ? finding->count : 0;
    }
    return count;
}
