#include "formats/otf2/read/library.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/otf2/read/anchor.h"
#include "formats/otf2/read/globals.h"
#include "formats/otf2/read/readahead.h"

/* A part's events are sorted apart from the others', so parts are few. */
enum { PART_LIMIT = 256 };

enum definition_file { FILE_NOT_SOUGHT, FILE_FOUND, FILE_MISSING };

struct reading {
    struct archive archive;
    struct registry registry;
    struct globals globals;
    unsigned kind;                      /* the next list of definitions to deliver */
    size_t part_starts[PART_LIMIT + 1]; /* in the registry's locations, and their end */
    unsigned char *definition_files;    /* for each of those */
};

struct parts {
    struct reading *reading;
    struct run *run;
    struct readahead *readahead;
    struct buffer place;
    const struct location *location; /* of the latest block */
};

static void close_reading(void *handle)
{
    struct reading *reading = handle;
    if (!reading)
        return;
    globals_release(&reading->globals);
    registry_release(&reading->registry);
    archive_release(&reading->archive);
    free(reading->definition_files);
    free(reading);
}

/* Where piece `index` of `count` starts, among the locations from `first` up to `end`. It has whole groups,
 * since a request or a task can pass between the threads of a process. */
static size_t start_of_piece(const struct registry *registry, size_t first, size_t end, uint64_t index,
                             uint64_t count)
{
    size_t start = first + (size_t)(((end - first) * index + count - 1) / count);
    while (start > first && start < end &&
           registry->locations[start].group == registry->locations[start - 1].group)
        start++;
    return start;
}

static size_t divide_shard(struct reading *reading, size_t first, size_t end)
{
    size_t count = 0;
    reading->part_starts[0] = first;
    for (size_t i = 1; i <= PART_LIMIT; i++) {
        size_t start = start_of_piece(&reading->registry, first, end, i, PART_LIMIT);
        if (start > reading->part_starts[count])
            reading->part_starts[++count] = start;
    }
    return count;
}

static int start_reading(struct reading *reading, const struct record_request *request,
                         struct record_parts *parts, struct error *error)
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
    size_t count = registry->location_count;
    size_t first = start_of_piece(registry, 0, count, request->shard, shard_count);
    size_t end = start_of_piece(registry, 0, count, request->shard + 1, shard_count);
    run_begin_phase(archive->run, "reading", end - first);
    *parts = (struct record_parts){divide_shard(reading, first, end), readahead_least_memory(archive)};
    reading->definition_files = calloc(count + 1, 1);
    return reading->definition_files ? 0 : fail_memory(error);
}

static void *open_reading(const struct record_request *request, struct record_parts *parts,
                          struct error *error)
{
    struct reading *reading = calloc(1, sizeof *reading);
    if (!reading) {
        fail_memory(error);
    } else if (start_reading(reading, request, parts, error)) {
        close_reading(reading);
        reading = NULL;
    }
    return reading;
}

static int next_definitions(void *handle, struct record_block *block, struct error *error)
{
    (void)error;
    struct reading *reading = handle;
    while (reading->kind < DEFINITION_KIND_COUNT) {
        const struct record_list *record_list = &reading->globals.lists[reading->kind++];
        *block = (struct record_block){record_list->cells, record_list->count, reading->archive.definitions};
        if (record_list->count > 0)
            return 1;
    }
    globals_release(&reading->globals);
    return 0;
}

static void report_loss(struct report *report, const struct archive *archive, const struct location *location,
                        enum loss loss, struct tally tally)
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
    struct buffer place = {0};
    location_path(&place, archive, location, losses[loss].suffix);
    if (losses[loss].unit)
        buffer_printf(&place, "%s%" PRIu64, losses[loss].unit, tally.at);
    report_count(report, loss >= LOSS_NUMBERS ? FINDING_LEFT_OUT : FINDING_REPAIRED, losses[loss].what,
                 tally.count, "%s", buffer_string(&place));
    buffer_release(&place);
}

static void close_parts(void *handle)
{
    struct parts *parts = handle;
    readahead_destroy(parts->readahead);
    buffer_release(&parts->place);
    free(parts);
}

static void *open_parts(void *handle, size_t first, size_t end, struct run *run, struct error *error)
{
    struct reading *reading = handle;
    struct parts *parts = malloc(sizeof *parts);
    if (!parts) {
        fail_memory(error);
        return NULL;
    }
    *parts =
        (struct parts){reading, run,
                       readahead_create(&reading->archive, &reading->registry, reading->part_starts[first],
                                        reading->part_starts[end], run, error)};
    if (parts->readahead)
        return parts;
    close_parts(parts);
    return NULL;
}

static int next_events(void *handle, struct record_block *block, struct error *error)
{
    struct parts *parts = handle;
    struct reading *reading = parts->reading;
    const struct decoded_block *decoded = NULL;
    int status = readahead_next(parts->readahead, &decoded, error);
    if (status <= 0)
        return status;
    const struct location *location = decoded->page.location;
    if (decoded->has_definition_file || decoded->losses[LOSS_DEFINITION_FILE].count > 0)
        reading->definition_files[location - reading->registry.locations] =
            decoded->has_definition_file ? FILE_FOUND : FILE_MISSING;
    for (unsigned loss = 0; loss < LOSS_COUNT; loss++) {
        if (decoded->losses[loss].count > 0 && loss != LOSS_DEFINITION_FILE)
            report_loss(parts->run->report, &reading->archive, location, loss, decoded->losses[loss]);
    }
    parts->run->done += decoded->ends_location;
    *block = (struct record_block){decoded->cells, (size_t)(decoded->page.next - decoded->cells),
                                   location_path(&parts->place, &reading->archive, location, ".evt"),
                                   !parts->location || parts->location->group != location->group};
    parts->location = location;
    return 1;
}

/* An archive that needs no local definitions may have no files of them at all. */
static void count_missing_definitions(void *handle)
{
    const struct reading *reading = handle;
    const unsigned char *files = reading->definition_files;
    size_t count = reading->registry.location_count;
    const unsigned char *first = memchr(files, FILE_MISSING, count);
    if (!first || !memchr(files, FILE_FOUND, count))
        return;
    struct tally missing = {0};
    for (size_t i = 0; i < count; i++)
        missing.count += files[i] == FILE_MISSING;
    report_loss(reading->archive.run->report, &reading->archive, &reading->registry.locations[first - files],
                LOSS_DEFINITION_FILE, missing);
}

const struct record_library otf2_library = {
    .name = "otf2",
    .kinds = otf2_kinds,
    .kind_count = OTF2_KIND_COUNT,
    .definition_kind_count = DEFINITION_KIND_COUNT,
    .recognises = anchor_is_near,
    .open = open_reading,
    .next_definitions = next_definitions,
    .open_parts = open_parts,
    .next_events = next_events,
    .close_parts = close_parts,
    .finish = count_missing_definitions,
    .close = close_reading,
};
