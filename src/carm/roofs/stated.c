#include "carm/roofs/stated.h"

#include <math.h>
#include <stdio.h>

#include "carm/roofs/roof_file.h"
#include "formats/read.h"
#include "model/spell.h"
#include "stages/observe.h"
#include "stages/order.h"

/* Roofs that differ by less are not worth a note. */
#define NOTABLE_SPREAD 0.05

static void observe_field(struct stated_roofs *stated, const struct definitions *definitions,
                          const struct event *event, const struct field *field)
{
    const char *name = definitions->channels[field->channel].name;
    if (!*stated->model && names_device_model(name)) {
        struct spelling spelling;
        spell_field(&spelling, definitions, event, field);
        (void)snprintf(stated->model, sizeof stated->model, "%.*s", TEXT_ARGUMENTS(spelling.text));
    }
    unsigned quantity = field_is_number(field) ? quantity_bounded(name) : NO_QUANTITY;
    double figure = quantity ? decimal_to_double(field_amount(definitions, field)) : 0;
    if (figure <= 0 || !isfinite(figure))
        return;
    stated->lowest[quantity] = stated->lowest[quantity] > 0 ? fmin(stated->lowest[quantity], figure) : figure;
    stated->highest[quantity] = fmax(stated->highest[quantity], figure);
}

/* A gauge comes back from a Paraver trace as points, and a label as a state. */
void stated_roofs_observe(struct stated_roofs *stated, const struct definitions *definitions,
                          const struct batch *batch)
{
    FOR_EACH_EVENT(event, batch)
    {
        for (size_t i = 0; i < event->field_count; i++)
            observe_field(stated, definitions, event, &event_fields(event)[i]);
        if (event->channel && (event->kind == EVENT_POINT || event->value)) {
            struct field said = {.number = event->value, .channel = event->channel, .type = FIELD_VALUE};
            if (event->kind == EVENT_POINT)
                said = point_as_field(event);
            observe_field(stated, definitions, event, &said);
        }
    }
}

int stated_roofs_put(const struct stated_roofs *stated, struct roofs *roofs, struct report *report,
                     struct error *error)
{
    struct roof roof = {.date = "", .is_device = true};
    bool has_bandwidth = false;
    double spread = 0;

    for (enum level level = 0; level < LEVEL_COUNT; level++) {
        roof.bandwidth[level] = stated->highest[FIRST_LEVEL_QUANTITY + level] / 1e9;
        has_bandwidth |= roof.bandwidth[level] > 0;
    }
    for (enum arithmetic arithmetic = ARITHMETIC_FP64; has_bandwidth && arithmetic < ARITHMETIC_COUNT;
         arithmetic++) {
        roof.peak = stated->highest[arithmetic] / 1e9;
        if (roof.peak <= 0)
            continue;
        spread = fmax(spread, 1 - stated->lowest[arithmetic] / stated->highest[arithmetic]);
        if (roof_name(&roof, &roofs->arena, text_of(*stated->model ? stated->model : "GPU"),
                      text_of(arithmetic_isa(arithmetic)), text_of(arithmetic_precision(arithmetic)),
                      error) ||
            roofs_put(roofs, &roof, error))
            return -1;
    }
    if (spread > NOTABLE_SPREAD)
        report_note(report,
                    "the report's roofs follow the clock, and are up to %.0f%% lower for some kernels; the "
                    "highest are taken, and `travert dump` shows each kernel's own",
                    100 * spread);
    roofs_share_peaks(roofs);
    return 0;
}

struct reader {
    struct stated_roofs stated;
    const struct definitions *definitions;
};

static int observe_batch(void *context, const struct batch *batch, struct error *error)
{
    struct reader *reader = context;
    (void)error;
    stated_roofs_observe(&reader->stated, reader->definitions, batch);
    return 0;
}

int roof_trace_read(struct roofs *roofs, const char *path, struct run *run, struct error *error)
{
    struct source *source = order_events_now(read_trace(path, &(struct read_options){0}, run, error), error);
    struct reader reader = {.definitions = source ? source->definitions : NULL};
    int status = consume_events(source, observe_batch, &reader, error);
    source_destroy(source);
    if (status || stated_roofs_put(&reader.stated, roofs, run->report, error))
        return -1;
    return roofs->count > 0;
}
