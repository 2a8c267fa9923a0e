/* An archive to read: where its files are, and how its anchor describes them. */
#ifndef FORMATS_OTF2_READ_ARCHIVE_H
#define FORMATS_OTF2_READ_ARCHIVE_H

#include "base/arena.h"
#include "base/run.h"
#include "formats/otf2/api.h"

struct archive {
    const char *anchor;
    const char *stem;        /* without the suffix: the folder of the locations' files */
    const char *definitions; /* the file of global ones */
    uint64_t event_chunk_size, definition_chunk_size;
    bool has_plain_files; /* and not those of SIONlib, into which only libotf2 can look */
    struct run *run;
    struct arena arena;
};

/* Fills a zeroed archive, and gives a reader of it. */
OTF2_Reader *archive_open(struct archive *archive, const char *path, struct run *run, struct error *error);
void archive_release(struct archive *archive);

/* Readers share nothing, so each thread can have its own with no lock. */
OTF2_Reader *archive_new_reader(const struct archive *archive, struct error *error);

#endif
