#include "view/overview/figures.h"

#include <stdlib.h>

#include "view/json.h"
#include "view/overview/sums.h"

/* Of one region, over the threads that spend time in it. */
struct spread {
    double threads, least, most, most_thread;
};

struct cell {
    double count, bytes;
};

/* Goes through the trace span after span. */
struct adder {
    const struct overview *overview;
    struct series_reader layers[LAYER_COUNT], running, messages;
    struct sums own, all;
    double *running_times;  /* by thread */
    struct spread *spreads; /* by label; NULL if they are not wanted */
    struct cell matrix[GROUP_LIMIT * GROUP_LIMIT];
    uint16_t used_cells[GROUP_LIMIT * GROUP_LIMIT];
};

static int adder_open(struct adder *adder, const struct overview *overview, int64_t begin,
                      struct error *error)
{
    adder->overview = overview;
    adder->running_times = calloc((size_t)overview->thread_count + 1, sizeof *adder->running_times);
    if (!adder->running_times)
        return fail_memory(error);
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
        if (series_open(&adder->layers[layer], &overview->layers[layer], 0, overview->thread_count, begin,
                        error))
            return -1;
    }
    if (series_open(&adder->running, &overview->running, 0, overview->running.buckets.count, begin, error) ||
        series_open(&adder->messages, &overview->messages, 0, 1, begin - 1, error))
        return -1;
    return sums_init(&adder->own, overview, error) || sums_init(&adder->all, overview, error) ? -1 : 0;
}

/* Gives `status`, or -1 if anything has failed since the opening. */
static int adder_close(struct adder *adder, int status, const struct buffer *out, struct error *error)
{
    int failed = series_close(&adder->running);
    failed |= series_close(&adder->messages);
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        failed |= series_close(&adder->layers[layer]);
    sums_release(&adder->own);
    sums_release(&adder->all);
    free(adder->running_times);
    free(adder->spreads);
    if (failed || status < 0)
        return -1;
    return out->failed ? fail_memory(error) : status;
}

static void widen_spread(struct spread *spread, uint32_t thread, double time)
{
    if (spread->threads++ == 0 || time < spread->least)
        spread->least = time;
    if (time > spread->most) {
        spread->most = time;
        spread->most_thread = thread;
    }
}

static void add_layer(struct buffer *out, struct adder *adder, enum layer layer, int64_t begin, int64_t end)
{
    struct series_reader *reader = &adder->layers[layer];
    struct sums *own = &adder->own;
    struct spread *spreads = layer == LAYER_REGION ? adder->spreads : NULL;
    for (uint32_t thread = 0; thread < reader->count; thread++) {
        sums_add_span(own, reader, &reader->places[thread], begin, end);
        if (layer == LAYER_STATE)
            adder->running_times[thread] = own->times[ACTIVITY_RUNNING];
        for (const uint32_t *label = own->labels; label < own->labels + own->count; label++) {
            sums_add(&adder->all, *label, own->times[*label]);
            if (spreads)
                widen_spread(&spreads[*label], thread, own->times[*label]);
        }
        sums_clear(own);
    }

    add_raw(out, layer == LAYER_STATE ? "states" : "regions", "[");
    for (const uint32_t *label = adder->all.labels; label < adder->all.labels + adder->all.count; label++) {
        struct spread spread = spreads ? spreads[*label] : (struct spread){0};
        const double numbers[] = {*label,      adder->all.times[*label], spread.threads, spread.least,
                                  spread.most, spread.most_thread};
        add_numbers(out, NULL, numbers, spreads ? COUNT_OF(numbers) : 2);
    }
    buffer_append_string(out, "]");
    sums_clear(&adder->all);
}

/* After the states. */
static void add_useful(struct buffer *out, struct adder *adder, int64_t begin, int64_t end)
{
    const struct overview *overview = adder->overview;
    add_raw(out, "useful", "[");
    for (const struct unit *unit = overview->units; unit < overview->units + overview->unit_count; unit++) {
        if (unit->shared == NO_ROW) {
            add_number(out, NULL, adder->running_times[unit->thread]);
            continue;
        }
        sums_add_span(&adder->own, &adder->running, &adder->running.places[unit->shared], begin, end);
        add_number(out, NULL, adder->own.times[ACTIVITY_RUNNING]);
        sums_clear(&adder->own);
    }
    buffer_append_string(out, "]");
}

static void add_messages(struct buffer *out, struct adder *adder, int64_t end)
{
    const struct overview *overview = adder->overview;
    struct place *message = adder->messages.places;
    size_t used_count = 0;
    for (; message->time < end; series_next(&adder->messages, message, MESSAGE_WORD_COUNT)) {
        unsigned index = overview->groups[message->words[MESSAGE_SENDER]] * overview->group_count +
                         overview->groups[message->words[MESSAGE_RECEIVER]];
        if (adder->matrix[index].count++ == 0)
            adder->used_cells[used_count++] = (uint16_t)index;
        adder->matrix[index].bytes += (double)message->words[MESSAGE_SIZE];
    }
    add_raw(out, "messages", "[");
    for (size_t i = 0; i < used_count; i++) {
        struct cell *cell = &adder->matrix[adder->used_cells[i]];
        add_numbers(out, NULL, (double[]){adder->used_cells[i], cell->count, cell->bytes}, 3);
        *cell = (struct cell){0, 0};
    }
    buffer_append_string(out, "]");
}

static void add_span(struct buffer *out, struct adder *adder, int64_t begin, int64_t end)
{
    add_raw(out, NULL, "{");
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        add_layer(out, adder, layer, begin, end);
    add_useful(out, adder, begin, end);
    add_messages(out, adder, end);
    buffer_append_string(out, "}");
}

int append_figures(struct buffer *out, const struct overview *overview, int64_t begin, int64_t end,
                   struct error *error)
{
    struct adder adder = {.spreads = calloc(overview->label_count, sizeof *adder.spreads)};
    int status = adder.spreads ? adder_open(&adder, overview, begin, error) : fail_memory(error);
    if (status == 0)
        add_span(out, &adder, begin, end);
    return adder_close(&adder, status, out, error);
}

int append_slices(struct buffer *out, const struct overview *overview, uint32_t count, size_t limit,
                  struct error *error)
{
    struct adder adder = {0};
    int status = adder_open(&adder, overview, 0, error);
    add_raw(out, NULL, "[");
    for (uint32_t i = 0; status == 0 && i < count; i++) {
        add_span(out, &adder, part_start(overview->duration, count, i),
                 part_start(overview->duration, count, i + 1));
        status = out->length > limit;
    }
    buffer_append_string(out, "]");
    return adder_close(&adder, status, out, error);
}
