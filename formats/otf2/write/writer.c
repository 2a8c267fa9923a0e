#include "formats/otf2/write/writer.h"

#include <stdlib.h>

#include "base/bits.h"
#include "formats/otf2/read/anchor.h"
#include "formats/otf2/write/files.h"
#include "formats/otf2/write/timeline.h"
#include "io/output.h"
#include "io/path.h"

struct writing {
    const char *path;
    struct arena arena;
    struct outputs *outputs;
    const char *staging, *name; /* the folder that libotf2 writes to, and the archive's name in it */

    struct omissions omissions;
    struct regrouping regrouping;
    struct global_defs global_defs;
    struct layout layout;
    struct timeline timeline;

    OTF2_Archive *archive;
    uint32_t next_row;
    uint64_t digest;
};

static int stage_files(struct writing *writing, struct run *run, struct error *error)
{
    struct text name = text_of(path_name(writing->path));
    if (!text_ends_with(name, text_of(ANCHOR_SUFFIX)) || text_is(name, ANCHOR_SUFFIX))
        return fail_usage(error, "%s: an OTF2 archive is named NAME" ANCHOR_SUFFIX, writing->path);
    name.length -= strlen(ANCHOR_SUFFIX);
    writing->name = arena_copy(&writing->arena, name);
    char *folder = writing->name ? path_folder(writing->path) : NULL;
    if (!folder)
        return fail_memory(error);
    writing->outputs = outputs_create(run, error);
    writing->staging = writing->outputs ? outputs_add_folder(writing->outputs, folder, error) : NULL;
    free(folder);
    return writing->staging ? 0 : -1;
}

static int check_writing(const struct writing *writing, struct error *error)
{
    if (writing->global_defs.lacks_memory)
        return fail_memory(error);
    if (writing->global_defs.failed || libotf2_complained())
        return fail_libotf2(error, "%s: cannot write", writing->path);
    return 0;
}

static void define_clock(struct writing *writing)
{
    const struct rows *rows = writing->regrouping.rows;
#if OTF2_VERSION_MAJOR >= 3
    const struct trace_facts *facts = &writing->global_defs.definitions->facts;
    uint64_t date = (uint64_t)facts->epoch + (uint64_t)rows->origin;
    if (!(facts->flags & TRACE_HAS_EPOCH) || date > INT64_MAX)
        date = OTF2_UNDEFINED_TIMESTAMP;
#endif
    check_call(&writing->global_defs,
               OTF2_GlobalDefWriter_WriteClockProperties(writing->global_defs.writer, 1000000000, 0,
                                                         (uint64_t)rows->duration SINCE_OTF2_3(, date)));
}

static int open_archive(struct writing *writing, struct error *error)
{
    const struct regrouping *regrouping = &writing->regrouping;
    if (regrouping->rows->count == 0)
        return fail(error, "%s: the trace has no container, and an OTF2 archive needs a location",
                    writing->path);
    writing->archive = files_create(writing->staging, writing->name, regrouping->rows->count);
    OTF2_GlobalDefWriter *writer =
        writing->archive ? OTF2_Archive_GetGlobalDefWriter(writing->archive) : NULL;
    if (!writer)
        return fail_libotf2(error, "%s: cannot create", writing->path);
    writing->global_defs = (struct global_defs){.writer = writer,
                                                .definitions = regrouping->source->definitions,
                                                .ranges = regrouping->ranges,
                                                .omissions = &writing->omissions};
    if (layout_plan(&writing->layout, regrouping, &writing->global_defs) ||
        timeline_init(&writing->timeline, &writing->layout))
        return fail_memory(error);
    define_clock(writing);
    return check_writing(writing, error);
}

static void end_location(struct writing *writing)
{
    struct location_writer *location = &writing->timeline.location;
    if (!location->events)
        return;
    writing->layout.event_counts[location->row] = timeline_end(&writing->timeline);
    check_call(&writing->global_defs, OTF2_Archive_CloseEvtWriter(writing->archive, location->events));
    location->events = NULL;
    writing->regrouping.source->run->done++;
}

/* Rows before it that have no event still get a file. */
static int move_to_row(struct writing *writing, uint32_t row, struct error *error)
{
    while (writing->next_row <= row) {
        end_location(writing);
        OTF2_EvtWriter *events = OTF2_Archive_GetEvtWriter(writing->archive, writing->next_row);
        writing->global_defs.failed |= !events;
        if (check_writing(writing, error))
            return -1;
        timeline_begin(&writing->timeline, events, writing->next_row++);
    }
    return 0;
}

static int write_batch(struct writing *writing, const struct batch *batch, struct error *error)
{
    FOR_EACH_EVENT(event, batch)
    {
        if (move_to_row(writing, event->container, error))
            return -1;
        writing->digest = hash_mix(writing->digest, (uint64_t)event->time + event->kind);
        timeline_write(&writing->timeline, event);
        if (writing->global_defs.failed)
            break;
    }
    return check_writing(writing, error);
}

static int write_events(struct writing *writing, struct error *error)
{
    uint32_t row_count = writing->regrouping.rows->count;
    const struct batch *batch = NULL;
    int status = 0;
    run_begin_phase(writing->regrouping.source->run, "writing", row_count);
    while ((status = regrouping_next(&writing->regrouping, &batch, error)) > 0) {
        if (write_batch(writing, batch, error))
            return -1;
    }
    if (status < 0 || move_to_row(writing, row_count - 1, error))
        return -1;
    end_location(writing);
    check_call(&writing->global_defs, files_end_events(writing->archive, row_count));
    return check_writing(writing, error);
}

static int close_archive(struct writing *writing, struct error *error)
{
    layout_define(&writing->layout);
    check_call(&writing->global_defs, OTF2_Archive_Close(writing->archive));
    writing->archive = NULL;
    if (check_writing(writing, error))
        return -1;
    const char *anchor =
        arena_printf(&writing->arena, "%s/%s" ANCHOR_SUFFIX, writing->staging, writing->name);
    if (!anchor)
        return fail_memory(error);
    if (files_set_id(anchor, writing->digest | 1U, error))
        return fail_at(error, "%s", writing->path);
    omissions_report(&writing->omissions, writing->regrouping.source->run->report);
    return outputs_commit(writing->outputs, error);
}

static void release_writing(struct writing *writing)
{
    if (writing->archive)
        (void)OTF2_Archive_Close(writing->archive);
    timeline_release(&writing->timeline);
    layout_release(&writing->layout);
    global_defs_release(&writing->global_defs);
    regrouping_release(&writing->regrouping);
    outputs_destroy(writing->outputs);
    arena_release(&writing->arena);
}

int write_otf2(struct source *source, const struct write_options *options, struct error *error)
{
    if (!source)
        return -1;
    struct writing writing = {.path = options->path ? options->path : "-"};
    int status = stage_files(&writing, source->run, error);
    if (status)
        source_destroy(source);
    else if (regroup(&writing.regrouping, source, &writing.omissions, error) ||
             open_archive(&writing, error) || write_events(&writing, error) || close_archive(&writing, error))
        status = -1;
    release_writing(&writing);
    return status;
}
