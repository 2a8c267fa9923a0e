#include "carm/export/annotate.h"

#include <stdio.h>

#include "carm/bursts/recording.h"
#include "carm/bursts/store.h"

enum { FIRST_TYPE = 96000001, NAME_SIZE = 64 };

/* The recorded events, and then an event at the start of each burst. */
struct annotator {
    struct source source;
    const struct analysis *analysis;
    uint64_t offset; /* in the recording */
    struct chunk_place place;
    struct buffer scratch;

    struct roofline placed;
    const struct roofline *roofline;
    bool mask;
    uint32_t channels[METRIC_COUNT]; /* 0 for a metric that is not written */
};

static size_t fill_fields(const struct annotator *annotator, const struct burst *burst, struct field *fields)
{
    double values[METRIC_COUNT];
    metrics_of(burst, annotator->roofline, annotator->mask, values);
    size_t count = 0;
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        int64_t number =
            metric_infos[metric].has_codes ? (int64_t)values[metric] : metric_millionths(values[metric]);
        if (annotator->channels[metric])
            fields[count++] = (struct field){.number = number, .channel = annotator->channels[metric]};
    }
    return count;
}

static int add_burst(const struct annotator *annotator, const struct burst *burst, struct batch *batch,
                     struct error *error)
{
    const struct analysis *analysis = annotator->analysis;
    /* Paraver shows 0 before the first event. */
    if (burst->start == 0 && (burst->flags & BURST_FILLER))
        return 0;

    /* Where the trace is moved by 1 ns, an event at time 0 would move it again. */
    int64_t time = analysis->origin + (burst->start ? burst->start : analysis->is_moved);
    struct field fields[METRIC_COUNT];
    size_t count = fill_fields(annotator, burst, fields);
    struct event *event = batch_add(batch, EVENT_POINT, time, analysis->rows[burst->row].container);
    return event && batch_attach(batch, event, fields, count, text_of("")) ? 0 : fail_memory(error);
}

static int annotator_next(struct source *source, struct batch *batch, struct error *error)
{
    struct annotator *annotator = (struct annotator *)source;
    int status = recording_read(annotator->analysis->recording, &annotator->offset, batch, error);
    if (status)
        return status;
    const struct burst_store *store = annotator->analysis->store;
    struct chunk_place place = annotator->place;
    if (place.row == store->buckets.count)
        return 0;
    store_advance(store, &annotator->place);
    if (!store->rows[place.row].counts)
        return 1;

    struct text records;
    if (buckets_read(&store->buckets, place.row, place.chunk, &annotator->scratch, &records, error))
        return -1;
    struct stored_burst stored;
    while (records.length > 0) {
        store_unpack(store, place.row, &records, &stored);
        if (add_burst(annotator, &stored.burst, batch, error))
            return -1;
    }
    return 1;
}

static void annotator_destroy(struct source *source)
{
    buffer_release(&((struct annotator *)source)->scratch);
}

static int define_codes(struct definitions *definitions, uint32_t channel, const struct code_legend *legend,
                        struct error *error)
{
    for (unsigned code = 1; code <= legend->count; code++) {
        struct value value = blank_value;
        value.label = legend->entries[code].label;
        value.colour = legend->entries[code].colour;
        value.channel = channel;
        value.number = code;
        if (!define_value(definitions, 0, &value, error))
            return -1;
    }
    return 0;
}

static uint32_t find_type(const struct definitions *definitions, int64_t type)
{
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        if (definitions->channels[id].number == type && (definitions->channels[id].flags & CHANNEL_CODED))
            return id;
    }
    return 0;
}

/* A trace that is annotated already keeps its types: the new events follow the old, and so win. */
static uint32_t define_metric(struct definitions *definitions, enum metric metric, const struct roof *roof,
                              struct error *error)
{
    const struct metric_info *info = &metric_infos[metric];
    struct channel channel = blank_channel;
    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, "CARM: %s", info->title);
    channel.name = name;
    channel.kind = CHANNEL_EVENT;
    channel.flags = CHANNEL_VERBATIM | CHANNEL_CODED;
    channel.number = FIRST_TYPE + (int)metric;
    channel.precision = info->has_codes ? -1 : METRIC_DECIMALS;

    uint32_t id = find_type(definitions, channel.number);
    if (id && strcmp(definitions->channels[id].name, name) != 0) {
        fail(error, "the trace already uses event type %d, for '%s'", (int)channel.number,
             definitions->channels[id].name);
        return 0;
    }
    if (id)
        return id;
    id = define_channel(definitions, 0, &channel, error);
    struct code_legend legend = metric_legend(metric, roof);
    return id && define_codes(definitions, id, &legend, error) == 0 ? id : 0;
}

/* The view borrows `colours`, which this fills. */
static struct timeline_view view_of(const struct analysis *analysis, enum metric metric,
                                    const struct window_options *windows, int32_t colours[ROOF_CODE_COUNT])
{
    const struct metric_info *info = &metric_infos[metric];
    struct range range = metric_range(analysis, metric, windows->roof, windows->mask);
    struct timeline_view view = {
        .name = info->stem,
        .title = info->title,
        .type = FIRST_TYPE + (uint32_t)metric,
        .is_gradient = !info->has_codes,
        .minimum = range.lowest,
        .maximum = range.highest,
    };
    if (info->has_codes) {
        struct code_legend legend = metric_legend(metric, windows->roof);
        for (unsigned code = 1; code <= legend.count; code++)
            colours[code] = legend.entries[code].colour;
        view.colours = colours;
        return view;
    }
    /* The events hold rounded values. Paraver multiplies those by 1e-6, which can come out a little low. */
    int64_t lowest = metric_millionths(range.lowest);
    view.minimum = (double)(lowest - (lowest > 0)) / 1e6;
    view.maximum = (double)metric_millionths(range.highest) / 1e6;
    return view;
}

int write_annotated_trace(const struct analysis *analysis, const struct window_options *windows,
                          const struct write_options *options, struct error *error)
{
    struct definitions *definitions = analysis->recording->reader->definitions;
    struct annotator annotator = {
        .source = {annotator_next, annotator_destroy, definitions, analysis->run, 0},
        .analysis = analysis,
        .mask = windows->mask,
    };
    annotator.roofline = roofline_init(&annotator.placed, windows->roof);

    struct timeline_view views[METRIC_COUNT];
    int32_t colours[METRIC_COUNT][ROOF_CODE_COUNT];
    size_t view_count = 0;
    unsigned metrics = windows->metrics & metrics_available(windows->roof);
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        if (!(metrics >> metric & 1))
            continue;
        annotator.channels[metric] = define_metric(definitions, (enum metric)metric, windows->roof, error);
        if (!annotator.channels[metric])
            return -1;
        views[view_count++] = view_of(analysis, (enum metric)metric, windows, colours[metric]);
    }
    struct write_options annotated = *options;
    annotated.format = "paraver";
    annotated.views = views;
    annotated.view_count = view_count;
    return write_trace(&annotator.source, &annotated, error);
}
