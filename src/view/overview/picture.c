#include "view/overview/picture.h"

#include "view/json.h"
#include "view/overview/sums.h"

enum { SPOT_LABELS = 4 };

/* The last column that starts by `offset`, which `column` does. */
static int64_t find_column(int64_t length, int64_t columns, int64_t column, int64_t offset)
{
    int64_t guess = (int64_t)((double)offset / (double)length * (double)columns) + 1;
    guess = guess < columns ? guess : columns;
    while (guess > column && part_start(length, columns, guess) > offset)
        guess--;
    return guess;
}

/* Runs of a label and a number of columns. Columns in which no interval ends are done in one step. */
static void add_band(struct buffer *out, struct series_reader *reader, struct sums *sums, struct area area,
                     int64_t columns)
{
    int64_t length = area.end - area.begin;
    int64_t begin = area.begin;
    int64_t next_end = begin; /* of any interval */
    int64_t run_start = 0;
    uint32_t run_label = LABEL_NONE;
    for (int64_t column = 0, next; column < columns; column = next) {
        next = column + 1;
        int64_t end = area.begin + part_start(length, columns, next);
        if (next_end - end > end - begin) {
            next = next_end < area.end ? find_column(length, columns, next, next_end - area.begin) : columns;
            end = area.begin + part_start(length, columns, next);
        }
        next_end = area.end;
        for (struct place *place = reader->places; place < reader->places + reader->count; place++) {
            sums_add_span(sums, reader, place, begin, end);
            next_end = place->time < next_end ? place->time : next_end;
        }
        uint32_t label = sums_greatest(sums);
        sums_clear(sums);
        if (label != run_label && column > 0) {
            add_number(out, NULL, run_label);
            add_number(out, NULL, (double)(column - run_start));
            run_start = column;
        }
        run_label = label;
        begin = end;
    }
    add_number(out, NULL, run_label);
    add_number(out, NULL, (double)(columns - run_start));
}

int append_picture(struct buffer *out, const struct overview *overview, enum layer layer, struct area area,
                   uint32_t columns, uint32_t bands, struct error *error)
{
    columns = area.end - area.begin < columns ? (uint32_t)(area.end - area.begin) : columns;
    bands = area.count < bands ? area.count : bands;
    add_raw(out, NULL, "{");
    add_number(out, "columns", columns);
    add_raw(out, "bands", "[");
    struct sums sums;
    int status = sums_init(&sums, overview, error);
    for (uint32_t band = 0; status == 0 && band < bands; band++) {
        uint32_t first = (uint32_t)part_start(area.count, bands, band);
        uint32_t count = (uint32_t)part_start(area.count, bands, band + 1) - first;
        struct series_reader reader;
        status = series_open(&reader, &overview->layers[layer], area.first + first, count, area.begin, error);
        add_raw(out, NULL, "[");
        if (status == 0)
            add_band(out, &reader, &sums, area, columns);
        buffer_append_string(out, "]");
        status |= series_close(&reader);
    }
    sums_release(&sums);
    buffer_append_string(out, "]}");
    return status == 0 && out->failed ? fail_memory(error) : status;
}

/* The whole of the interval with this label that has most of the area's time. */
static int add_interval(struct buffer *out, const struct series *series, struct area area, uint32_t label,
                        struct error *error)
{
    struct series_reader reader;
    double ends[2] = {0, 0};
    int64_t most = 0;
    int status = series_open(&reader, series, area.first, 1, area.begin, error);
    for (struct place *at = reader.places; status == 0 && at->before < area.end;
         series_next(&reader, at, 1)) {
        int64_t inside =
            (at->time < area.end ? at->time : area.end) - (at->before > area.begin ? at->before : area.begin);
        if (at->words[0] == label && inside > most) {
            most = inside;
            ends[0] = (double)at->before;
            ends[1] = (double)at->time;
        }
    }
    add_numbers(out, "interval", ends, 2);
    return status | series_close(&reader);
}

static int add_layer(struct buffer *out, const struct series *series, struct sums *sums, struct area area,
                     struct error *error)
{
    struct series_reader reader;
    int status = series_open(&reader, series, area.first, area.count, area.begin, error);
    for (uint32_t i = 0; i < reader.count; i++)
        sums_add_span(sums, &reader, &reader.places[i], area.begin, area.end);
    status |= series_close(&reader);

    add_raw(out, NULL, "{");
    if (status == 0 && area.count == 1)
        status = add_interval(out, series, area, sums_greatest(sums), error);
    add_raw(out, "labels", "[");
    for (uint32_t i = 0; i < sums->count && i < SPOT_LABELS; i++) {
        uint32_t label = sums_greatest(sums);
        add_numbers(out, NULL, (double[]){label, sums->times[label]}, 2);
        sums->times[label] = 0;
    }
    buffer_append_string(out, "]}");
    sums_clear(sums);
    return status;
}

int append_spot(struct buffer *out, const struct overview *overview, struct area area, struct error *error)
{
    struct sums sums;
    int status = sums_init(&sums, overview, error);
    add_raw(out, NULL, "[");
    for (enum layer layer = 0; status == 0 && layer < LAYER_COUNT; layer++)
        status = add_layer(out, &overview->layers[layer], &sums, area, error);
    buffer_append_string(out, "]");
    sums_release(&sums);
    return status == 0 && out->failed ? fail_memory(error) : status;
}
