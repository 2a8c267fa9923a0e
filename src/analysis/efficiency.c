#include "analysis/efficiency.h"

#include <stdlib.h>

#include "base/map.h"
#include "layout/streams.h"

/* The streams of other accelerators become plain threads in a Paraver trace. */
static bool uses_gpu(const struct survey *survey, const struct definitions *definitions)
{
    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        enum paradigm paradigm = definitions->values[id].paradigm;
        if (survey->values_used[id] && (paradigm == PARADIGM_CUDA || paradigm == PARADIGM_HIP))
            return true;
    }
    return false;
}

/* Processes often number their devices from 0 each, so a device is taken to belong to one. */
uint32_t *efficiency_units(const struct rows *rows, const struct definitions *definitions)
{
    struct map devices = {0}; /* task, device -> its first row, from 1 */
    bool has_gpu = uses_gpu(rows->survey, definitions);
    uint32_t *units = calloc((size_t)rows->count + 1, sizeof *units);
    for (uint32_t i = 0; units && i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        struct stream_numbers numbers;
        units[i] = row->is_thread ? i : NO_ROW;
        if (!row->is_thread || !row_is_stream(row, definitions, &numbers) ||
            (!has_gpu && definitions->containers[row->container].role == ROLE_STREAM))
            continue;
        uint64_t *first = map_insert(&devices, (uint64_t)row->application << 32 | row->task, numbers.device);
        if (first) {
            *first = *first ? *first : i + 1;
            units[i] = (uint32_t)*first - 1;
        } else {
            free(units);
            units = NULL;
        }
    }
    map_release(&devices);
    return units;
}

void useful_times_add(struct useful_times *times, int64_t useful)
{
    times->sum += (double)useful;
    times->most = useful > times->most ? useful : times->most;
    times->count++;
}

struct efficiency efficiency_of(const struct useful_times *times, int64_t span)
{
    if (times->most <= 0 || span <= 0)
        return (struct efficiency){0, 0, 0};
    double mean = times->sum / times->count;
    return (struct efficiency){100 * mean / (double)span, 100 * mean / (double)times->most,
                               100 * (double)times->most / (double)span};
}
