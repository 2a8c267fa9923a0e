#include "formats/otf2/unpacker.h"

#include <inttypes.h>

/* A reader keeps the mappings of every location that it has read, and searches them one by one. */
enum { LOCATIONS_PER_READER = 128 };

const char *location_path(struct buffer *path, const struct archive *archive, const struct location *location,
                          const char *suffix)
{
    path->length = 0;
    buffer_printf(path, "%s/%" PRIu64 "%s", archive->stem, location->id, suffix);
    return buffer_string(path);
}

static const char *path_of(struct unpacker *unpacker, const char *suffix)
{
    return location_path(&unpacker->path, unpacker->archive, unpacker->location, suffix);
}

static void count_loss(struct unpacker *unpacker, enum loss loss, uint64_t count, uint64_t at)
{
    struct tally *tally = &unpacker->sheet->losses[loss];
    if (tally->count == 0)
        tally->at = at;
    tally->count += count;
}

/* With the error filled in. Gives 0 if the run goes on regardless. */
static int tolerate(struct unpacker *unpacker, enum loss loss, uint64_t at)
{
    if (!unpacker->archive->run->keep_going)
        return -1;
    count_loss(unpacker, loss, 1, at);
    return 0;
}

static void close_events(struct unpacker *unpacker)
{
    if (unpacker->events)
        (void)OTF2_Reader_CloseEvtReader(unpacker->reader, unpacker->events);
    unpacker->events = NULL;
}

static void close_reader(struct unpacker *unpacker)
{
    close_events(unpacker);
    if (unpacker->reader)
        (void)OTF2_Reader_Close(unpacker->reader);
    unpacker->reader = NULL;
}

static int prepare_reader(struct unpacker *unpacker, struct error *error)
{
    /* SIONlib must know the locations before its files are opened. */
    unsigned limit = unpacker->archive->has_plain_files ? LOCATIONS_PER_READER : 1;
    if (unpacker->reader && ++unpacker->reader_uses < limit)
        return 0;
    close_reader(unpacker);
    unpacker->reader_uses = 0;
    unpacker->reader = archive_new_reader(unpacker->archive, error);
    if (!unpacker->reader)
        return -1;
    if (OTF2_Reader_SelectLocation(unpacker->reader, unpacker->location->id) ||
        OTF2_Reader_OpenDefFiles(unpacker->reader) || OTF2_Reader_OpenEvtFiles(unpacker->reader))
        return fail_libotf2(error, "%s: cannot open the locations' files", unpacker->archive->stem);
    return 0;
}

static OTF2_ErrorCode apply_definitions(struct unpacker *unpacker, uint64_t count)
{
    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(unpacker->reader, unpacker->location->id);
    if (!definitions)
        return unpacker->archive->has_plain_files ? OTF2_ERROR_INVALID : OTF2_SUCCESS;
    OTF2_ErrorCode code = OTF2_Reader_ReadLocalDefinitions(unpacker->reader, definitions, count, &count);
    (void)OTF2_Reader_CloseDefReader(unpacker->reader, definitions);
    return code;
}

/* They hold the mappings to global ids and the clock's offsets, which libotf2 then applies. */
static int read_local_definitions(struct unpacker *unpacker, struct error *error)
{
    const char *path = path_of(unpacker, ".def");
    struct chunk whole = {.end = CHUNK_LAST, .records = UINT64_MAX};
    int found = 1;
    if (unpacker->archive->has_plain_files)
        found = chunk_of_definitions(path, unpacker->archive->definition_chunk_size, &unpacker->scratch,
                                     &whole, error);
    if (found == 0)
        count_loss(unpacker, LOSS_DEFINITION_FILE, 1, 0);
    if (found <= 0)
        return found;
    unpacker->sheet->has_definition_file = true;

    if (whole.records > 0 && apply_definitions(unpacker, whole.records) != OTF2_SUCCESS)
        fail_libotf2(error, "%s: the file of definitions is damaged", path);
    else if (whole.end != CHUNK_LAST)
        fail(error, "%s: byte %" PRIu64 ": the file of definitions is %s", path, whole.offset,
             chunk_fault(&whole));
    else
        return 0;
    return tolerate(unpacker, LOSS_DAMAGED_DEFINITIONS, whole.offset);
}

/* Gives 1 if there may be events to read. */
static int open_event_file(struct unpacker *unpacker, struct error *error)
{
    const struct archive *archive = unpacker->archive;
    if (!archive->has_plain_files) {
        unpacker->chunk = (struct chunk){.end = CHUNK_LAST, .first = 1, .records = UINT64_MAX};
        return 1;
    }
    const char *path = path_of(unpacker, ".evt");
    if (unpacker->path.failed)
        return fail_memory(error);
    int found = chunk_file_open(&unpacker->file, path, archive->event_chunk_size, true, error);
    if (found < 0 || (unpacker->location->is_declared_empty && (!found || unpacker->file.size == 0)))
        return found < 0 ? -1 : 0;
    if (found)
        unpacker->chunk.end = CHUNK_CONTINUES;
    else
        count_loss(unpacker, LOSS_EVENT_FILE, 1, 0);
    return found;
}

static int begin_location(struct unpacker *unpacker, struct error *error)
{
    unpacker->chunk = (struct chunk){.end = CHUNK_LAST};
    record_location_begin(&unpacker->recorder);
    int found = open_event_file(unpacker, error);
    if (found <= 0)
        return found;
    if (prepare_reader(unpacker, error) || read_local_definitions(unpacker, error))
        return -1;
    /* The open file borrows the buffer that has just held another path. */
    if (unpacker->file.path)
        unpacker->file.path = path_of(unpacker, ".evt");
    return 0;
}

static void end_location(struct unpacker *unpacker)
{
    const struct registry *registry = unpacker->registry;
    const struct location *next = unpacker->location + 1;
    bool is_last = next == registry->locations + registry->location_count;
    record_location_end(&unpacker->recorder, is_last || next->group != unpacker->location->group);
    close_events(unpacker);
    chunk_file_close(&unpacker->file);
    unpacker->location = NULL;
    unpacker->sheet->ends_location = true;
}

static int next_chunk(struct unpacker *unpacker, struct error *error)
{
    struct chunk *chunk = &unpacker->chunk;
    /* libotf2 cannot be trusted to find its way out of a damaged chunk. */
    if (chunk->end == CHUNK_DAMAGED)
        close_events(unpacker);
    if (chunk_file_next(&unpacker->file, &unpacker->scratch, chunk, error))
        return -1;
    if (chunk->end == CHUNK_CONTINUES || chunk->end == CHUNK_LAST)
        return 0;
    fail(error, "%s: byte %" PRIu64 ": the file of events is %s; --keep-going saves what is intact",
         unpacker->file.path, chunk->offset, chunk_fault(chunk));
    return tolerate(unpacker, chunk->end == CHUNK_TRUNCATED ? LOSS_TRUNCATED_EVENTS : LOSS_DAMAGED_EVENTS,
                    chunk->offset);
}

static bool has_next_chunk(const struct unpacker *unpacker)
{
    if (unpacker->chunk.end == CHUNK_DAMAGED)
        return unpacker->file.offset < unpacker->file.size;
    return unpacker->chunk.end == CHUNK_CONTINUES;
}

static OTF2_ErrorCode open_events(struct unpacker *unpacker)
{
    unpacker->events = OTF2_Reader_GetEvtReader(unpacker->reader, unpacker->location->id);
    if (!unpacker->events)
        return OTF2_ERROR_INVALID;
    OTF2_ErrorCode code =
        OTF2_EvtReader_SetCallbacks(unpacker->events, unpacker->callbacks, &unpacker->recorder);
    if (code == OTF2_SUCCESS && unpacker->file.offset > unpacker->file.chunk_size)
        code = OTF2_EvtReader_Seek(unpacker->events, unpacker->chunk.first);
    return code;
}

static int give_up_chunk(struct unpacker *unpacker, struct error *error)
{
    struct chunk *chunk = &unpacker->chunk;
    bool is_counted = chunk->end == CHUNK_DAMAGED;
    fail_libotf2(error, "%s:%" PRIu64 ": the event is damaged", path_of(unpacker, ".evt"),
                 unpacker->recorder.position + 1);
    /* After a failure to open, libotf2 keeps the broken reader of events. */
    if (!unpacker->events)
        unpacker->reader_uses = LOCATIONS_PER_READER;
    chunk->records = 0;
    chunk->end = unpacker->events ? CHUNK_DAMAGED : CHUNK_LAST;
    return is_counted ? 0 : tolerate(unpacker, LOSS_DAMAGED_EVENTS, chunk->offset);
}

static int read_events(struct unpacker *unpacker, struct error *error)
{
    struct recorder *recorder = &unpacker->recorder;
    uint64_t count = 0;
    libotf2_listen();
    OTF2_ErrorCode code = unpacker->events ? OTF2_SUCCESS : open_events(unpacker);
    if (code == OTF2_SUCCESS)
        code = OTF2_EvtReader_ReadEvents(unpacker->events, unpacker->chunk.records, &count);
    if (recorder->strays > 0 && !recorder->skips_strays)
        return fail(error,
                    "%s:%" PRIu64 ": the event's time is out of order or out of range; --keep-going skips it",
                    path_of(unpacker, ".evt"), recorder->stray_position);
    if (code != OTF2_SUCCESS && code != OTF2_ERROR_INTERRUPTED_BY_CALLBACK)
        return give_up_chunk(unpacker, error);
    unpacker->chunk.records = code == OTF2_SUCCESS ? 0 : unpacker->chunk.records - count;
    return 0;
}

static int fill_page(struct unpacker *unpacker, struct error *error)
{
    while (!recorder_is_full(&unpacker->recorder)) {
        if (unpacker->chunk.records == 0 && !has_next_chunk(unpacker)) {
            end_location(unpacker);
            break;
        }
        if (unpacker->chunk.records > 0 ? read_events(unpacker, error) : next_chunk(unpacker, error))
            return -1;
    }
    return unpacker->sheet->page.failed ? fail_memory(error) : 0;
}

static void clear_sheet(struct sheet *sheet, const struct registry *registry, const struct location *location)
{
    arena_reset(&sheet->page.arena);
    sheet->page = (struct page){.next = sheet->cells,
                                .end = sheet->cells + SHEET_CELLS,
                                .next_item = sheet->items,
                                .item_room = SHEET_CELLS,
                                .arena = sheet->page.arena,
                                .registry = registry,
                                .location = location};
    sheet->has_definition_file = sheet->ends_location = false;
    memset(sheet->losses, 0, sizeof sheet->losses);
}

void unpacker_fill(struct unpacker *unpacker, const struct location *location, struct sheet *sheet)
{
    struct recorder *recorder = &unpacker->recorder;
    bool begins = !unpacker->location;
    if (begins)
        *recorder = (struct recorder){.skips_strays = unpacker->archive->run->keep_going};
    unpacker->location = location;
    unpacker->sheet = sheet;
    clear_sheet(sheet, unpacker->registry, location);
    recorder_turn_page(recorder, &sheet->page);
    libotf2_listen();

    sheet->failed = (begins && begin_location(unpacker, &sheet->error)) || fill_page(unpacker, &sheet->error);
    count_loss(unpacker, LOSS_STRAYS, recorder->strays, recorder->stray_position);
    count_loss(unpacker, LOSS_NUMBERS, sheet->page.unusable_numbers, 0);
    recorder->strays = 0;
}

void unpacker_release(struct unpacker *unpacker)
{
    close_reader(unpacker);
    chunk_file_close(&unpacker->file);
    buffer_release(&unpacker->path);
    buffer_release(&unpacker->scratch);
}
