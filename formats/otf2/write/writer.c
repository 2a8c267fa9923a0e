#include "formats/otf2/write/writer.h"

#include <stdlib.h>

#include "base/bits.h"
#include "formats/otf2/read/anchor.h"
#include "formats/otf2/write/files.h"
#include "formats/otf2/write/timeline.h"
#include "io/output.h"
#include "io/path.h"
#include "spill/sorter.h"

struct writer {
    const char *path;
    struct arena arena;
    struct outputs *outputs;
    const char *staging, *name; /* the folder that libotf2 writes to, and the archive's name in it */

    struct omissions omissions;
    struct sorted_steps steps;
    struct global_defs global_defs;
    struct layout layout;
    struct timeline timeline;

    OTF2_Archive *archive;
    uint32_t next_row;
    uint64_t digest;
};

static int stage_files(struct writer *writer, struct run *run, struct error *error)
{
    struct text name = text_of(path_name(writer->path));
    if (!text_ends_with(name, text_of(ANCHOR_SUFFIX)) || text_is(name, ANCHOR_SUFFIX))
        return fail_usage(error, "%s: an OTF2 archive is named NAME" ANCHOR_SUFFIX, writer->path);
    name.length -= strlen(ANCHOR_SUFFIX);
    writer->name = arena_copy(&writer->arena, name);
    char *folder = writer->name ? path_folder(writer->path) : NULL;
    if (!folder)
        return fail_memory(error);
    writer->outputs = outputs_create(run, error);
    writer->staging = writer->outputs ? outputs_add_folder(writer->outputs, folder, error) : NULL;
    free(folder);
    return writer->staging ? 0 : -1;
}

static int check_failures(const struct writer *writer, struct error *error)
{
    if (writer->global_defs.lacks_memory)
        return fail_memory(error);
    if (writer->global_defs.failed || libotf2_complained())
        return fail_libotf2(error, "%s: cannot write", writer->path);
    return 0;
}

static int open_archive(struct writer *writer, struct error *error)
{
    const struct sorted_steps *steps = &writer->steps;
    if (steps->rows->count == 0)
        return fail(error, "%s: the trace has no container, and an OTF2 archive needs a location",
                    writer->path);
    writer->archive = files_create(writer->staging, writer->name, steps->rows->count);
    OTF2_GlobalDefWriter *def_writer =
        writer->archive ? OTF2_Archive_GetGlobalDefWriter(writer->archive) : NULL;
    if (!def_writer)
        return fail_libotf2(error, "%s: cannot create", writer->path);
    writer->global_defs = (struct global_defs){.writer = def_writer,
                                               .definitions = steps->source->definitions,
                                               .ranges = steps->ranges,
                                               .omissions = &writer->omissions};
    if (layout_plan(&writer->layout, steps, &writer->global_defs) ||
        timeline_init(&writer->timeline, &writer->layout))
        return fail_memory(error);

    const struct rows *rows = steps->rows;
#if OTF2_VERSION_MAJOR >= 3
    const struct trace_facts *facts = &writer->global_defs.definitions->facts;
    uint64_t date = (uint64_t)facts->epoch + (uint64_t)rows->origin;
    if (!(facts->flags & TRACE_HAS_EPOCH) || date > INT64_MAX)
        date = OTF2_UNDEFINED_TIMESTAMP;
#endif
    DEFINE(&writer->global_defs, ClockProperties, 1000000000, 0,
           (uint64_t)rows->duration SINCE_OTF2_3(, date));
    return check_failures(writer, error);
}

static void end_location(struct writer *writer)
{
    struct location_writer *location = &writer->timeline.location;
    if (!location->events)
        return;
    writer->layout.event_counts[location->row] = timeline_end(&writer->timeline);
    check_call(&writer->global_defs, OTF2_Archive_CloseEvtWriter(writer->archive, location->events));
    location->events = NULL;
    writer->steps.source->run->done++;
}

/* Rows before it that have no event still get a file. */
static int move_to_row(struct writer *writer, uint32_t row, struct error *error)
{
    while (writer->next_row <= row) {
        end_location(writer);
        OTF2_EvtWriter *events = OTF2_Archive_GetEvtWriter(writer->archive, writer->next_row);
        writer->global_defs.failed |= !events;
        if (check_failures(writer, error))
            return -1;
        timeline_begin(&writer->timeline, events, writer->next_row++);
    }
    return 0;
}

static int write_events(struct writer *writer, struct error *error)
{
    uint32_t row_count = writer->steps.rows->count;
    struct batch *batch = &writer->steps.output;
    batch->length = 0;
    int status = 0;
    run_begin_phase(writer->steps.source->run, "writing", row_count);
    while ((status = sorter_next(writer->steps.by_row, batch, error)) > 0) {
        FOR_EACH_EVENT(event, batch)
        {
            if (move_to_row(writer, event->container, error))
                return -1;
            writer->digest = hash_mix(writer->digest, (uint64_t)event->time + event->kind);
            timeline_write(&writer->timeline, event);
            if (writer->global_defs.failed)
                break;
        }
        if (check_failures(writer, error))
            return -1;
        batch->length = 0;
    }
    if (status < 0 || move_to_row(writer, row_count - 1, error))
        return -1;
    end_location(writer);
    check_call(&writer->global_defs, files_end_events(writer->archive, row_count));
    return check_failures(writer, error);
}

static int close_archive(struct writer *writer, struct error *error)
{
    layout_define(&writer->layout);
    check_call(&writer->global_defs, OTF2_Archive_Close(writer->archive));
    writer->archive = NULL;
    if (check_failures(writer, error))
        return -1;
    const char *anchor = arena_printf(&writer->arena, "%s/%s" ANCHOR_SUFFIX, writer->staging, writer->name);
    if (!anchor)
        return fail_memory(error);
    if (files_set_id(anchor, writer->digest | 1U, error))
        return fail_at(error, "%s", writer->path);
    omissions_report(&writer->omissions, writer->steps.source->run->report);
    return outputs_commit(writer->outputs, error);
}

int write_otf2(struct source *source, const struct write_options *options, struct error *error)
{
    if (!source)
        return -1;
    struct writer writer = {.path = options->path ? options->path : "-"};
    int status = stage_files(&writer, source->run, error);
    if (status)
        source_destroy(source);
    else if (sorted_steps_read(&writer.steps, source, &writer.omissions, error) ||
             open_archive(&writer, error) || write_events(&writer, error) || close_archive(&writer, error))
        status = -1;
    if (writer.archive)
        (void)OTF2_Archive_Close(writer.archive);
    timeline_release(&writer.timeline);
    layout_release(&writer.layout);
    global_defs_release(&writer.global_defs);
    sorted_steps_release(&writer.steps);
    outputs_destroy(writer.outputs);
    arena_release(&writer.arena);
    return status;
}
