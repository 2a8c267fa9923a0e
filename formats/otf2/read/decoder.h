/* Decodes one location after another into blocks of records. It reports nothing by itself, so
 * that the messages do not depend on which thread came first. */
#ifndef FORMATS_OTF2_READ_DECODER_H
#define FORMATS_OTF2_READ_DECODER_H

#include "formats/otf2/read/archive.h"
#include "formats/otf2/read/chunks.h"
#include "formats/otf2/read/events.h"

enum loss {
    LOSS_EVENT_FILE,
    LOSS_DEFINITION_FILE, /* no loss if all locations lack it */
    LOSS_DAMAGED_DEFINITIONS,
    LOSS_TRUNCATED_EVENTS,
    LOSS_DAMAGED_EVENTS,
    LOSS_STRAYS,
    LOSS_NUMBERS,
    LOSS_UNKNOWN_DEFINITIONS,
    LOSS_COUNT,
};

struct tally {
    uint64_t count;
    uint64_t at; /* the first: a byte of the file, or for strays an event */
};

enum { BLOCK_CELLS = 8 << 10 };

/* Some records of one location, and what went wrong among them. */
struct decoded_block {
    struct page page;
    bool has_definition_file, ends_location, failed;
    struct tally losses[LOSS_COUNT];
    struct error error;
    struct cell cells[BLOCK_CELLS], items[BLOCK_CELLS];
};

/* Start it zeroed but for the first three members. */
struct decoder {
    const struct archive *archive;
    const struct registry *registry;
    const OTF2_EvtReaderCallbacks *callbacks;

    OTF2_Reader *reader;
    unsigned reader_uses;
    const struct location *location; /* NULL between two */
    OTF2_EvtReader *events;
    struct recorder recorder;
    struct chunk_file file;
    struct chunk chunk; /* its `records` are those still to be read */
    struct buffer path, scratch;
    struct decoded_block *decoded;
};

/* Goes on with `location`, or begins it. */
void decoder_fill(struct decoder *decoder, const struct location *location, struct decoded_block *decoded);
void decoder_release(struct decoder *decoder);

/* The path of a location's file, in `path`. */
const char *location_path(struct buffer *path, const struct archive *archive, const struct location *location,
                          const char *suffix);

#endif
