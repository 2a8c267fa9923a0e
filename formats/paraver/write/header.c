#include "formats/paraver/write/header.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/date.h"

enum { OBJECT_LIMIT = 65535, EXACT_TIME_BITS = 53 };

struct header {
    struct output *output;
    const struct rows *rows;
    const struct mapping *mapping;
    const struct row **first_rows; /* by container id: of a task, an application or a thread */
    struct map by_number;          /* the communicators' ids, by their application and their own number */
};

/* Gives the first row of the next application. */
static const struct row *write_application(struct output *output, const struct row *first,
                                           const struct row *end)
{
    const struct row *last = first;
    while (last + 1 < end && last[1].application == first->application)
        last++;
    output_printf(output, ":%" PRIu32, last->task);
    for (const struct row *row = first; row <= last; row++) {
        if (row == last || row[1].task != row->task)
            output_printf(output, "%c%" PRIu32 ":%" PRIu32, row->task == 1 ? '(' : ',', row->thread,
                          row->node);
    }
    output_string(output, ")");
    return last + 1;
}

static int write_first_line(const struct header *header, struct error *error)
{
    const struct rows *rows = header->rows;
    struct output *output = header->output;
    struct tm date;
    if (date_of_output(&date, error))
        return -1;
    output_printf(output, "#Paraver (%02d/%02d/%04d at %02d:%02d):%" PRId64 "_ns", date.tm_mday,
                  date.tm_mon + 1, date.tm_year + 1900, date.tm_hour, date.tm_min, rows->duration);
    output_printf(output, ":%" PRIu32, rows->node_count);
    for (uint32_t node = 1; node <= rows->node_count; node++)
        output_printf(output, "%c%" PRIu32, node == 1 ? '(' : ',', rows->nodes[node].cpu_count);
    output_string(output, rows->node_count ? ")" : "");

    const struct row *end = rows->items + rows->count;
    output_printf(output, ":%" PRIu32, end[-1].application);
    for (const struct row *row = rows->items; row < end;)
        row = write_application(output, row, end);
    uint32_t communicators =
        header->mapping->definitions->communicator_count + header->mapping->assumes_world;
    if (communicators)
        output_printf(output, ",%" PRIu32, communicators);
    output_string(output, "\n");
    return 0;
}

/* A Paraver trace may list tasks that its application does not have. */
static int64_t task_of(const struct header *header, uint32_t member)
{
    const struct container *containers = header->mapping->definitions->containers;
    if (header->first_rows[member])
        return header->first_rows[member]->task;
    bool is_listed = containers[containers[member].parent].flags & CONTAINER_PLACED;
    return is_listed && containers[member].number != NO_NUMBER ? containers[member].number : -1;
}

static void write_communicator(const struct header *header, uint32_t id)
{
    const struct communicator *communicator = &header->mapping->definitions->communicators[id];
    struct output *output = header->output;
    const struct row *row = header->first_rows[communicator->application];
    for (uint32_t i = 0; !row && i < communicator->member_count; i++)
        row = header->first_rows[communicator->members[i]];
    output_printf(output, "%c:%" PRIu32 ":%" PRId64, communicator->joins ? 'i' : 'c',
                  row ? row->application : 1, header->mapping->communicators[id]);
    if (communicator->joins) {
        for (size_t side = 0; side < COUNT_OF(communicator->sides); side++) {
            int64_t number = communicator->sides[side];
            const uint64_t *other = map_find(&header->by_number, communicator->application, (uint64_t)number);
            output_printf(output, ":%" PRId64 ":%" PRId64,
                          other ? header->mapping->communicators[*other] : number,
                          communicator->leaders[side]);
        }
    } else {
        output_printf(output, ":%" PRIu32, communicator->member_count);
    }
    for (uint32_t i = 0; i < communicator->member_count; i++)
        output_printf(output, ":%" PRId64, task_of(header, communicator->members[i]));
    output_string(output, "\n");
}

static void write_world(struct output *output, uint32_t tasks)
{
    output_printf(output, "c:1:%d:%" PRIu32, WORLD_COMMUNICATOR, tasks);
    for (uint32_t task = 1; task <= tasks; task++)
        output_printf(output, ":%" PRIu32, task);
    output_string(output, "\n");
}

static int index_header(struct header *header)
{
    const struct definitions *definitions = header->mapping->definitions;
    const struct rows *rows = header->rows;
    header->first_rows =
        (const struct row **)calloc(definitions->container_count + 1, sizeof *header->first_rows);
    if (!header->first_rows)
        return -1;
    for (uint32_t i = rows->count; i-- > 0;) {
        const struct row *row = &rows->items[i];
        header->first_rows[row->container] = row;
        header->first_rows[row->task_container] = row;
        header->first_rows[row->application_container] = row;
    }
    header->first_rows[0] = NULL;

    for (uint32_t id = definitions->communicator_count; id > 0; id--) {
        const struct communicator *communicator = &definitions->communicators[id];
        uint64_t *slot =
            map_insert(&header->by_number, communicator->application, (uint64_t)communicator->number);
        if (!slot)
            return -1;
        *slot = id;
    }
    return 0;
}

int header_write(struct output *output, const struct rows *rows, const struct mapping *mapping,
                 struct error *error)
{
    struct header header = {.output = output, .rows = rows, .mapping = mapping};
    int status = index_header(&header) ? fail_memory(error) : write_first_line(&header, error);
    if (status == 0) {
        if (mapping->assumes_world)
            write_world(output, mapping->task_count);
        for (uint32_t id = 1; id <= mapping->definitions->communicator_count; id++)
            write_communicator(&header, id);

        /* Where Paraver's time 0 lies on the source's clock, and if that is known, since 1970. */
        const struct trace_facts *facts = &mapping->definitions->facts;
        output_printf(output, "#travert:origin:%" PRId64, rows->origin);
        if (facts->flags & TRACE_HAS_EPOCH)
            output_printf(output, ":epoch:%" PRId64,
                          (int64_t)((uint64_t)facts->epoch + (uint64_t)rows->origin));
        output_string(output, "\n");
    }
    free((void *)header.first_rows);
    map_release(&header.by_number);
    return status;
}

void header_check_limits(const struct rows *rows, struct report *report)
{
    uint32_t most = rows->count > rows->cpu_count ? rows->count : rows->cpu_count;
    most = rows->node_count > most ? rows->node_count : most;
    if (most > OBJECT_LIMIT)
        report_count(report, FINDING_LEFT_OUT,
                     "threads or cpus are more than 65535, so Paraver needs its extended build "
                     "(--enable-extended-objects)",
                     most, NULL);
    if (rows->duration >> EXACT_TIME_BITS)
        report_note(report, "the trace lasts more than 104 days, so Paraver will round its times");
}
