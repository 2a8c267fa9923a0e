#include "formats/otf2/read/decoder.h"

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

static const char *path_of(struct decoder *decoder, const char *suffix)
{
    return location_path(&decoder->path, decoder->archive, decoder->location, suffix);
}

static void count_loss(struct decoder *decoder, enum loss loss, uint64_t count, uint64_t at)
{
    struct tally *tally = &decoder->decoded->losses[loss];
    if (tally->count == 0)
        tally->at = at;
    tally->count += count;
}

/* With the error filled in. Gives 0 if the run goes on regardless. */
static int tolerate_loss(struct decoder *decoder, enum loss loss, uint64_t at)
{
    if (!decoder->archive->run->keep_going)
        return -1;
    count_loss(decoder, loss, 1, at);
    return 0;
}

static void close_events(struct decoder *decoder)
{
    if (decoder->events)
        (void)OTF2_Reader_CloseEvtReader(decoder->reader, decoder->events);
    decoder->events = NULL;
}

static void close_reader(struct decoder *decoder)
{
    close_events(decoder);
    if (decoder->reader)
        (void)OTF2_Reader_Close(decoder->reader);
    decoder->reader = NULL;
}

static int prepare_reader(struct decoder *decoder, struct error *error)
{
    /* SIONlib must know the locations before its files are opened. */
    unsigned limit = decoder->archive->has_plain_files ? LOCATIONS_PER_READER : 1;
    if (decoder->reader && ++decoder->reader_uses < limit)
        return 0;
    close_reader(decoder);
    decoder->reader_uses = 0;
    decoder->reader = archive_new_reader(decoder->archive, error);
    if (!decoder->reader)
        return -1;
    if (OTF2_Reader_SelectLocation(decoder->reader, decoder->location->id) ||
        OTF2_Reader_OpenDefFiles(decoder->reader) || OTF2_Reader_OpenEvtFiles(decoder->reader))
        return fail_libotf2(error, "%s: cannot open the locations' files", decoder->archive->stem);
    return 0;
}

static OTF2_CallbackCode on_unknown_definition(void *decoder)
{
    count_loss(decoder, LOSS_UNKNOWN_DEFINITIONS, 1, 0);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_ErrorCode apply_definitions(struct decoder *decoder, uint64_t count)
{
    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(decoder->reader, decoder->location->id);
    if (!definitions)
        return decoder->archive->has_plain_files ? OTF2_ERROR_INVALID : OTF2_SUCCESS;
    OTF2_DefReaderCallbacks *callbacks = OTF2_DefReaderCallbacks_New();
    OTF2_ErrorCode code = OTF2_ERROR_MEM_ALLOC_FAILED;
    if (callbacks) {
        OTF2_DefReaderCallbacks_SetUnknownCallback(callbacks, on_unknown_definition);
        code = OTF2_DefReader_SetCallbacks(definitions, callbacks, decoder);
        OTF2_DefReaderCallbacks_Delete(callbacks);
    }
    if (code == OTF2_SUCCESS)
        code = OTF2_Reader_ReadLocalDefinitions(decoder->reader, definitions, count, &count);
    (void)OTF2_Reader_CloseDefReader(decoder->reader, definitions);
    return code;
}

/* They hold the mappings to global ids and the clock's offsets, which libotf2 then applies. */
static int read_local_definitions(struct decoder *decoder, struct error *error)
{
    const char *path = path_of(decoder, ".def");
    struct chunk whole = {.end = CHUNK_LAST, .records = UINT64_MAX};
    int found = 1;
    if (decoder->archive->has_plain_files)
        found = chunk_of_definitions(path, decoder->archive->definition_chunk_size, &decoder->scratch, &whole,
                                     error);
    if (found == 0)
        count_loss(decoder, LOSS_DEFINITION_FILE, 1, 0);
    if (found <= 0)
        return found;
    decoder->decoded->has_definition_file = true;

    if (whole.records > 0 && apply_definitions(decoder, whole.records) != OTF2_SUCCESS)
        fail_libotf2(error, "%s: the file of definitions is damaged", path);
    else if (whole.end != CHUNK_LAST)
        fail(error, "%s: byte %" PRIu64 ": the file of definitions is %s", path, whole.offset,
             chunk_fault(&whole));
    else
        return 0;
    return tolerate_loss(decoder, LOSS_DAMAGED_DEFINITIONS, whole.offset);
}

/* Gives 1 if there may be events to read. */
static int open_event_file(struct decoder *decoder, struct error *error)
{
    const struct archive *archive = decoder->archive;
    if (!archive->has_plain_files) {
        decoder->chunk = (struct chunk){.end = CHUNK_LAST, .first = 1, .records = UINT64_MAX};
        return 1;
    }
    const char *path = path_of(decoder, ".evt");
    if (decoder->path.failed)
        return fail_memory(error);
    int found = chunk_file_open(&decoder->file, path, archive->event_chunk_size, true, error);
    if (found < 0 || (decoder->location->is_declared_empty && (!found || decoder->file.size == 0)))
        return found < 0 ? -1 : 0;
    if (found)
        decoder->chunk.end = CHUNK_CONTINUES;
    else
        count_loss(decoder, LOSS_EVENT_FILE, 1, 0);
    return found;
}

static int begin_location(struct decoder *decoder, struct error *error)
{
    decoder->chunk = (struct chunk){.end = CHUNK_LAST};
    record_location_begin(&decoder->recorder);
    int found = open_event_file(decoder, error);
    if (found <= 0)
        return found;
    if (prepare_reader(decoder, error) || read_local_definitions(decoder, error))
        return -1;
    /* The open file borrows the buffer that has just held another path. */
    if (decoder->file.path)
        decoder->file.path = path_of(decoder, ".evt");
    return 0;
}

static void end_location(struct decoder *decoder)
{
    const struct registry *registry = decoder->registry;
    const struct location *next = decoder->location + 1;
    bool is_last = next == registry->locations + registry->location_count;
    record_location_end(&decoder->recorder, is_last || next->group != decoder->location->group);
    close_events(decoder);
    chunk_file_close(&decoder->file);
    decoder->location = NULL;
    decoder->decoded->ends_location = true;
}

static int next_chunk(struct decoder *decoder, struct error *error)
{
    struct chunk *chunk = &decoder->chunk;
    /* libotf2 cannot be trusted to find its way out of a damaged chunk. */
    if (chunk->end == CHUNK_DAMAGED)
        close_events(decoder);
    if (chunk_file_next(&decoder->file, &decoder->scratch, chunk, error))
        return -1;
    if (chunk->end == CHUNK_CONTINUES || chunk->end == CHUNK_LAST)
        return 0;
    fail(error, "%s: byte %" PRIu64 ": the file of events is %s; --keep-going saves what is intact",
         decoder->file.path, chunk->offset, chunk_fault(chunk));
    return tolerate_loss(decoder, chunk->end == CHUNK_TRUNCATED ? LOSS_TRUNCATED_EVENTS : LOSS_DAMAGED_EVENTS,
                         chunk->offset);
}

static bool has_next_chunk(const struct decoder *decoder)
{
    if (decoder->chunk.end == CHUNK_DAMAGED)
        return decoder->file.offset < decoder->file.size;
    return decoder->chunk.end == CHUNK_CONTINUES;
}

static OTF2_ErrorCode open_events(struct decoder *decoder)
{
    decoder->events = OTF2_Reader_GetEvtReader(decoder->reader, decoder->location->id);
    if (!decoder->events)
        return OTF2_ERROR_INVALID;
    OTF2_ErrorCode code =
        OTF2_EvtReader_SetCallbacks(decoder->events, decoder->callbacks, &decoder->recorder);
    if (code == OTF2_SUCCESS && decoder->file.offset > decoder->file.chunk_size)
        code = OTF2_EvtReader_Seek(decoder->events, decoder->chunk.first);
    return code;
}

static int give_up_chunk(struct decoder *decoder, struct error *error)
{
    struct chunk *chunk = &decoder->chunk;
    bool is_counted = chunk->end == CHUNK_DAMAGED;
    fail_libotf2(error, "%s:%" PRIu64 ": the event is damaged", path_of(decoder, ".evt"),
                 decoder->recorder.position + 1);
    /* After a failure to open, libotf2 keeps the broken reader of events. */
    if (!decoder->events)
        decoder->reader_uses = LOCATIONS_PER_READER;
    chunk->records = 0;
    chunk->end = decoder->events ? CHUNK_DAMAGED : CHUNK_LAST;
    return is_counted ? 0 : tolerate_loss(decoder, LOSS_DAMAGED_EVENTS, chunk->offset);
}

static int read_events(struct decoder *decoder, struct error *error)
{
    struct recorder *recorder = &decoder->recorder;
    uint64_t count = 0;
    libotf2_listen();
    OTF2_ErrorCode code = decoder->events ? OTF2_SUCCESS : open_events(decoder);
    if (code == OTF2_SUCCESS)
        code = OTF2_EvtReader_ReadEvents(decoder->events, decoder->chunk.records, &count);
    if (recorder->strays > 0 && !recorder->skips_strays)
        return fail(error,
                    "%s:%" PRIu64 ": the event's time is out of order or out of range; --keep-going skips it",
                    path_of(decoder, ".evt"), recorder->stray_position);
    if (code != OTF2_SUCCESS && code != OTF2_ERROR_INTERRUPTED_BY_CALLBACK)
        return give_up_chunk(decoder, error);
    decoder->chunk.records = code == OTF2_SUCCESS ? 0 : decoder->chunk.records - count;
    return 0;
}

static int fill_page(struct decoder *decoder, struct error *error)
{
    while (!recorder_is_full(&decoder->recorder)) {
        if (decoder->chunk.records == 0 && !has_next_chunk(decoder)) {
            end_location(decoder);
            break;
        }
        if (decoder->chunk.records > 0 ? read_events(decoder, error) : next_chunk(decoder, error))
            return -1;
    }
    return decoder->decoded->page.failed ? fail_memory(error) : 0;
}

void decoder_fill(struct decoder *decoder, const struct location *location, struct decoded_block *decoded)
{
    struct recorder *recorder = &decoder->recorder;
    bool begins = !decoder->location;
    if (begins)
        *recorder = (struct recorder){.skips_strays = decoder->archive->run->keep_going};
    decoder->location = location;
    decoder->decoded = decoded;

    arena_reset(&decoded->page.arena);
    decoded->page = (struct page){.next = decoded->cells,
                                  .end = decoded->cells + BLOCK_CELLS,
                                  .next_item = decoded->items,
                                  .item_room = BLOCK_CELLS,
                                  .arena = decoded->page.arena,
                                  .registry = decoder->registry,
                                  .location = location};
    decoded->has_definition_file = decoded->ends_location = false;
    memset(decoded->losses, 0, sizeof decoded->losses);

    recorder_start_page(recorder, &decoded->page);
    libotf2_listen();

    decoded->failed =
        (begins && begin_location(decoder, &decoded->error)) || fill_page(decoder, &decoded->error);
    count_loss(decoder, LOSS_STRAYS, recorder->strays, recorder->stray_position);
    count_loss(decoder, LOSS_NUMBERS, decoded->page.unusable_numbers, 0);
    recorder->strays = 0;
}

void decoder_release(struct decoder *decoder)
{
    close_reader(decoder);
    chunk_file_close(&decoder->file);
    buffer_release(&decoder->path);
    buffer_release(&decoder->scratch);
}
