/* Repeats the ends of each point-to-point message as events, as Dimemas does in the traces that it writes.
 * prv2dim then reads these and not the communication records, whose physical send it reports as an
 * inconsistency within MPI_Send or MPI_Isend, in Extrae's traces too. */
#ifndef FORMATS_PARAVER_WRITE_ENDPOINTS_H
#define FORMATS_PARAVER_WRITE_ENDPOINTS_H

#include "formats/paraver/write/builder.h"
#include "formats/paraver/write/mapping.h"
#include "stages/nest/schedule.h"

/* Gives each whole message a paired receive, as matching leaves one for halves. This undoes the order. */
struct source *add_receives(struct source *input, struct error *error);

struct endpoint {
    int64_t due, arrival; /* on the events' clock */
    uint64_t place;       /* among those that are due together */
    uint32_t task, size, tag, id;
    bool is_send;
};

/* Those from `first` on are not written yet. */
struct endpoint_queue {
    struct endpoint *items;
    size_t first, count, capacity;
};

struct row_endpoints {
    struct endpoint_queue ends;
    uint32_t open_call;       /* a value, or 0 */
    struct schedule arrivals; /* of the receives that are posted */
};

struct endpoint_writer {
    const struct rows *rows;
    struct mapping *mapping;
    struct line_builder *builder;
    struct row_endpoints *of_rows; /* NULL if the trace gets no endpoints */
    uint64_t serial;

    /* Of the builder's instant. */
    uint32_t first_call;
    bool has_links, has_exit;
};

/* `writer` is zeroed, but for its rows, mapping and builder. Release it even after a failure. */
MUST_CHECK int endpoints_init(struct endpoint_writer *writer);
void endpoints_release(struct endpoint_writer *writer);

/* These take the events of the builder's instant: a call's entry or exit, and a message or a paired receive.
 */
void endpoints_note_call(struct endpoint_writer *writer, const struct event *step);
MUST_CHECK int endpoints_note_link(struct endpoint_writer *writer, const struct event *event);

/* Whether the builder's instant has anything to write. */
static inline bool endpoints_are_due(const struct endpoint_writer *writer)
{
    if (writer->has_links || !writer->first_call)
        return writer->has_links;
    const struct row_endpoints *row = &writer->of_rows[writer->builder->row];
    return row->ends.count ||
           schedule_is_due(&row->arrivals, key_of(writer->builder->time + writer->rows->origin, 1, 0));
}

MUST_CHECK int endpoints_write(struct endpoint_writer *writer);

MUST_CHECK static inline int endpoints_end_instant(struct endpoint_writer *writer)
{
    int status = endpoints_are_due(writer) ? endpoints_write(writer) : 0;
    writer->first_call = 0;
    writer->has_links = writer->has_exit = false;
    return status;
}

#endif
