/* Gives the machine a library's definitions, and then those parts of its events that no fork reads. */
#include <stdlib.h>

#include "tdl/sources/feed.h"
#include "tdl/sources/library/forks.h"

struct library_feed {
    struct feed feed;
    void *reader;
    struct record_parts parts;
    struct mixing *mixing;
    enum { AT_DEFINITIONS, AT_EVENTS, AT_END } phase;
    struct forks *forks; /* or NULL */
    void *opened;        /* the parts that the machine is reading, or NULL */
};

static enum feed_status open_parts(struct library_feed *library, size_t first, size_t end)
{
    struct machine *machine = library->feed.machine;
    library->opened =
        library->feed.source->library->open_parts(library->reader, first, end, machine->run, machine->error);
    return library->opened ? FEED_GAVE : FEED_FAILED;
}

static enum feed_status next_definitions(struct library_feed *library)
{
    struct machine *machine = library->feed.machine;
    const struct source_plan *source = library->feed.source;
    struct record_block block = {0};
    int status = source->library->next_definitions(library->reader, &block, machine->error);
    if (status < 0)
        return FEED_FAILED;
    machine->position = (struct position){block.place, 0, false};
    machine->position_base = 0;
    machine_feed(machine, source->records, block.cells, status ? block.cell_count : 0);
    if (status)
        return FEED_GAVE;
    library->phase = AT_EVENTS;
    if (library->mixing->is_allowed)
        library->forks = forks_create(machine, source, library->reader, library->parts);
    return library->forks ? FEED_GAVE : open_parts(library, 0, library->parts.count);
}

/* What `on end` finds must not depend on which processes this machine has read. */
static enum feed_status end_events(struct library_feed *library)
{
    library->feed.source->library->finish(library->reader);
    library->phase = AT_END;
    library->feed.machine->position.file = NULL;
    machine_start_process(library->feed.machine);
    return FEED_GAVE;
}

/* A batch holds the events of one part. */
static enum feed_status next_of_forks(struct library_feed *library)
{
    struct batch *batch = library->feed.machine->batch;
    if (batch->length)
        return FEED_WOULD_WAIT;
    struct fork_result result = forks_next(library->forks, batch);
    library->mixing->part = (uint32_t)(result.kind == FORKS_ENDED ? library->parts.count : result.part);
    library->feed.repeated = result.delivered;
    if (result.kind == FORKS_GAVE_UP)
        return open_parts(library, result.part, result.end);
    return result.kind == FORKS_ENDED ? end_events(library) : FEED_WOULD_WAIT;
}

static enum feed_status next_records(struct feed *feed, bool may_wait)
{
    (void)may_wait;
    struct library_feed *library = (struct library_feed *)feed;
    if (library->phase != AT_EVENTS)
        return library->phase == AT_END ? FEED_ENDED : next_definitions(library);
    if (library->opened) {
        int status = parts_feed(library->opened, feed->source, feed->machine, feed->machine->error);
        if (status)
            return status < 0 ? FEED_FAILED : FEED_GAVE;
        feed->source->library->close_parts(library->opened);
        library->opened = NULL;
    }
    return library->forks ? next_of_forks(library) : end_events(library);
}

static void destroy_library(struct feed *feed)
{
    struct library_feed *library = (struct library_feed *)feed;
    forks_destroy(library->forks);
    if (library->opened)
        feed->source->library->close_parts(library->opened);
    feed->source->library->close(library->reader);
    free(library);
}

struct feed *library_feed_create(struct machine *machine, const struct source_plan *source,
                                 const struct record_request *request, struct mixing *mixing)
{
    struct library_feed *library =
        feed_allocate(sizeof *library, (struct feed){next_records, destroy_library, machine, source});
    if (library)
        library->reader = source->library->open(request, &library->parts, machine->error);
    if (!library || !library->reader) {
        free(library);
        return NULL;
    }
    library->mixing = mixing;
    return &library->feed;
}
