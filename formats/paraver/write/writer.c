#include "formats/paraver/write/writer.h"

#include <stdlib.h>

#include "formats/paraver/write/body.h"
#include "formats/paraver/write/companions.h"
#include "formats/paraver/write/endpoints.h"
#include "formats/paraver/write/header.h"
#include "formats/paraver/write/ties.h"
#include "formats/paraver/write/views.h"
#include "io/path.h"
#include "stages/collectives.h"
#include "stages/match.h"
#include "stages/nest.h"
#include "stages/prefetch.h"

struct writer {
    const struct write_options *options;
    struct source *source;
    struct rows *rows;
    struct mapping *mapping;
    struct views views;
    struct outputs *outputs;
    struct output *prv, *pcf, *row; /* the last two may be NULL */
};

static int open_companion(struct writer *writer, const char *chosen, const char *suffix,
                          struct output **output, struct error *error)
{
    if (!chosen && output_is_direct(writer->options->path))
        return 0;
    char *beside = chosen ? NULL : path_with_suffix(writer->options->path, suffix);
    if (!chosen && !beside)
        return fail_memory(error);
    *output = outputs_add(writer->outputs, chosen ? chosen : beside, error);
    free(beside);
    return *output ? 0 : -1;
}

/* Before the input is read, so that a place that cannot be written fails at once. */
static int open_files(struct writer *writer, struct error *error)
{
    const struct write_options *options = writer->options;
    struct run *run = writer->source->run;
    writer->outputs = outputs_create(run, error);
    writer->prv = writer->outputs ? outputs_add(writer->outputs, options->path, error) : NULL;
    if (!writer->prv || open_companion(writer, options->pcf, ".pcf", &writer->pcf, error) ||
        open_companion(writer, options->row, ".row", &writer->row, error))
        return -1;
    if (!writer->pcf)
        report_note(run->report, "only the .prv is written; --pcf-out and --row-out keep its labels");
    return 0;
}

/* Paraver has no record for an interval other than a state's. */
static unsigned kinds_kept_verbatim(const struct channel *channel, const void *unused)
{
    (void)unused;
    if (!(channel->flags & CHANNEL_VERBATIM))
        return 0;
    return channel->flags & CHANNEL_ACTIVITIES ? ~0U : ~(1U << EVENT_INTERVAL);
}

static int read_events(struct writer *writer, struct error *error)
{
    writer->source = lay_out_with_meters(add_receives(split_collectives(writer->source, true, error), error),
                                         writer->options->meters, &writer->rows, error);
    if (!writer->source)
        return -1;
    if (writer->rows->count == 0)
        return fail(error, "the trace has no containers, and Paraver cannot load one without threads");
    header_check_limits(writer->rows, writer->source->run->report);

    writer->mapping = mapping_create(writer->source->definitions, writer->rows, error);
    if (!writer->mapping || views_init(&writer->views, writer->options, writer->mapping, writer->rows, error))
        return -1;

    writer->source = prefetch_if_spare(writer->source, error);
    writer->source = nest_events_except(writer->source, kinds_kept_verbatim, NULL, error);
    if (writer->mapping->has_mpi)
        writer->source =
            break_ties(prefetch_if_spare(writer->source, error),
                       writer->rows->origin + writer->rows->duration, writer->mapping->has_endpoints, error);
    writer->source = match_events_keeping_receives(prefetch_if_spare(writer->source, error), error);
    writer->source = prefetch_events(writer->source, error);
    return writer->source ? 0 : -1;
}

static int write_files(struct writer *writer, struct error *error)
{
    const struct write_options *options = writer->options;
    if (header_write(writer->prv, writer->rows, writer->mapping, error) ||
        body_write(writer->prv, writer->source, writer->rows, writer->mapping, &writer->views.census,
                   options->one_sided, error))
        return -1;
    if (writer->pcf && pcf_write(writer->pcf, &writer->mapping->legend, error))
        return -1;
    if (writer->row && row_file_write(writer->row, writer->rows, writer->mapping, error))
        return -1;
    if (!output_is_direct(options->path) &&
        views_write(&writer->views, writer->outputs, writer->source->run->report, error))
        return -1;
    return outputs_commit(writer->outputs, error);
}

int write_paraver(struct source *source, const struct write_options *options, struct error *error)
{
    if (!source)
        return -1;
    struct writer writer = {.options = options, .source = source};
    bool failed = open_files(&writer, error) || read_events(&writer, error) || write_files(&writer, error);
    outputs_destroy(writer.outputs);
    views_release(&writer.views);
    mapping_destroy(writer.mapping);
    source_destroy(writer.source);
    rows_destroy(writer.rows);
    return failed ? -1 : 0;
}
