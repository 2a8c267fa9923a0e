#include "formats/otf2/read/library.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/otf2/read/anchor.h"
#include "formats/otf2/read/globals.h"
#include "formats/otf2/read/readahead.h"

struct reading {
    struct archive archive;
    struct registry registry;
    struct globals globals;
    unsigned kind; /* the next list of definitions to deliver */
    struct readahead *readahead;
    struct buffer place;

    bool has_definition_files;
    uint64_t missing_definition_files;
    const struct location *first_without_definitions;
};

static void close_reading(void *handle)
{
    struct reading *reading = handle;
    if (!reading)
        return;
    readahead_destroy(reading->readahead);
    globals_release(&reading->globals);
    registry_release(&reading->registry);
    archive_release(&reading->archive);
    buffer_release(&reading->place);
    free(reading);
}

/* A shard has whole groups, since a request or a task can pass between the threads of a process. */
static size_t start_of_shard(const struct registry *registry, uint64_t shard, uint64_t shard_count)
{
    size_t start = (size_t)((registry->location_count * shard + shard_count - 1) / shard_count);
    while (start > 0 && start < registry->location_count &&
           registry->locations[start].group == registry->locations[start - 1].group)
        start++;
    return start;
}

static int start_reading(struct reading *reading, const struct record_request *request, struct error *error)
{
    OTF2_Reader *reader = archive_open(&reading->archive, request->path, request->run, error);
    if (!reader)
        return -1;
    int status = globals_read(&reading->globals, &reading->registry, &reading->archive, reader, error);
    (void)OTF2_Reader_Close(reader);
    if (status)
        return -1;

    const struct archive *archive = &reading->archive;
    const struct registry *registry = &reading->registry;
    if (archive->has_plain_files && registry->location_count > 0 && access(archive->stem, X_OK) != 0)
        return fail_errno(error, "%s: the archive's folder of events", archive->stem);
    unsigned shard_count = request->shard_count ? request->shard_count : 1;
    if (request->shard >= shard_count)
        return fail_usage(error, "there is no shard %u among %u, which count from 0", request->shard,
                          shard_count);
    size_t first = start_of_shard(registry, request->shard, shard_count);
    size_t end = start_of_shard(registry, request->shard + 1, shard_count);
    run_begin_phase(archive->run, "reading", end - first);
    reading->readahead = readahead_create(archive, registry, first, end, error);
    return reading->readahead ? 0 : -1;
}

static void *open_reading(const struct record_request *request, struct error *error)
{
    struct reading *reading = calloc(1, sizeof *reading);
    if (!reading) {
        fail_memory(error);
    } else if (start_reading(reading, request, error)) {
        close_reading(reading);
        reading = NULL;
    }
    return reading;
}

static void report_loss(struct reading *reading, const struct location *location, enum loss loss,
                        struct tally tally)
{
    static const struct {
        const char *what, *suffix, *unit;
    } losses[LOSS_COUNT] = {
        [LOSS_EVENT_FILE] = {"locations have no events, because their files are missing", ".evt", NULL},
        [LOSS_DEFINITION_FILE] =
            {"locations' files of definitions are missing; their ids and times may be wrong", ".def", NULL},
        [LOSS_DAMAGED_DEFINITIONS] =
            {"locations' files of definitions are truncated or damaged; their ids and "
             "times may be wrong",
             ".def", ": byte "},
        [LOSS_TRUNCATED_EVENTS] = {"files of events are truncated; what followed the cut is lost", ".evt",
                                   ": byte "},
        [LOSS_DAMAGED_EVENTS] = {"chunks of events are damaged; the rest of each is lost", ".evt", ": byte "},
        [LOSS_STRAYS] = {"events were skipped, because their time is out of order or out of range", ".evt",
                         ":"},
        [LOSS_NUMBERS] = {"readings or attributes are infinite or not a number", ".evt", NULL},
        [LOSS_UNKNOWN_DEFINITIONS] =
            {"local definitions are of a kind that libotf2 does not know, and are left out", ".def", NULL},
    };
    struct buffer *place = &reading->place;
    location_path(place, &reading->archive, location, losses[loss].suffix);
    if (losses[loss].unit)
        buffer_printf(place, "%s%" PRIu64, losses[loss].unit, tally.at);
    report_count(reading->archive.run->report, loss >= LOSS_NUMBERS ? FINDING_LEFT_OUT : FINDING_REPAIRED,
                 losses[loss].what, tally.count, "%s", buffer_string(place));
}

static int next_block(void *handle, struct record_block *block, struct error *error)
{
    struct reading *reading = handle;
    while (reading->kind < DEFINITION_KIND_COUNT) {
        const struct record_list *record_list = &reading->globals.lists[reading->kind++];
        *block = (struct record_block){record_list->cells, record_list->count, reading->archive.definitions};
        if (record_list->count > 0)
            return 1;
    }
    if (reading->globals.registry)
        globals_release(&reading->globals);

    const struct decoded_block *decoded = NULL;
    int status = readahead_next(reading->readahead, &decoded, error);
    if (status == 0) {
        /* An archive that needs no local definitions may have no files of them at all. */
        if (reading->has_definition_files && reading->missing_definition_files > 0)
            report_loss(reading, reading->first_without_definitions, LOSS_DEFINITION_FILE,
                        (struct tally){reading->missing_definition_files, 0});
        reading->missing_definition_files = 0;
    }
    if (status <= 0)
        return status;
    reading->has_definition_files |= decoded->has_definition_file;
    if (decoded->losses[LOSS_DEFINITION_FILE].count > 0 && reading->missing_definition_files++ == 0)
        reading->first_without_definitions = decoded->page.location;
    for (unsigned loss = 0; loss < LOSS_COUNT; loss++) {
        if (decoded->losses[loss].count > 0 && loss != LOSS_DEFINITION_FILE)
            report_loss(reading, decoded->page.location, loss, decoded->losses[loss]);
    }

    if (decoded->ends_location)
        reading->archive.run->done++;
    const char *place = location_path(&reading->place, &reading->archive, decoded->page.location, ".evt");
    *block = (struct record_block){decoded->cells, (size_t)(decoded->page.next - decoded->cells), place};
    return 1;
}

const struct record_library otf2_library = {
    "otf2", otf2_kinds, OTF2_KIND_COUNT, anchor_is_near, open_reading, next_block, close_reading,
};
