#include "formats/stream/index/carried.h"

#include <stdlib.h>

#include "base/array.h"

struct sort_key carried_home(const struct event *event)
{
    const struct field *fields = event_fields(event);
    return (struct sort_key){roundest_mark((uint32_t)fields[CARRIED_FIRST_MARK].number,
                                           (uint32_t)fields[CARRIED_LAST_MARK].number),
                             0};
}

struct sort_key carried_serial(const struct event *event)
{
    return (struct sort_key){event_fields(event)[CARRIED_SERIAL].number, 0};
}

int carried_add(struct carried *carried, const struct event *event, bool has_fields, int64_t serial,
                struct reach reach, struct error *error)
{
    const struct marks *marks = carried->marks;
    /* Most events end before the mark that followed the last one. */
    uint32_t before = carried->latest;
    if ((before && marks->times[before] > reach.from) ||
        (before < marks->count && marks->times[before + 1] <= reach.from))
        before = carried->latest = marks_up_to(marks, reach.from);
    if (before == marks->count || marks->times[before + 1] > reach.until)
        return 0;
    size_t count = has_fields ? event->field_count : 0;
    if (ARRAY_RESERVE(carried->fields, carried->field_capacity, CARRIED_FIELDS + count))
        return fail_memory(error);
    carried->fields[CARRIED_FIRST_MARK] = (struct field){.number = before + 1};
    carried->fields[CARRIED_LAST_MARK] = (struct field){.number = marks_up_to(marks, reach.until)};
    carried->fields[CARRIED_SERIAL] = (struct field){.number = serial};
    memcpy(carried->fields + CARRIED_FIELDS, event_fields(event), count * sizeof *carried->fields);
    if (!batch_copy_with_fields(&carried->batch, event, carried->fields, CARRIED_FIELDS + count))
        return fail_memory(error);
    return batch_is_full(&carried->batch) ? sorter_add(carried->sorter, &carried->batch, error) : 0;
}

int carried_finish(struct carried *carried, struct error *error)
{
    return sorter_add(carried->sorter, &carried->batch, error) ? -1 : sorter_finish(carried->sorter, error);
}

void carried_release(struct carried *carried)
{
    sorter_destroy(carried->sorter);
    batch_release(&carried->batch);
    free(carried->fields);
}

int carried_restore(struct batch *batch, const struct event *event)
{
    return batch_copy_with_fields(batch, event, event_fields(event) + CARRIED_FIELDS,
                                  event->field_count - CARRIED_FIELDS)
               ? 0
               : -1;
}
