/* Makes the index of a stream from its frames and events, as they are written. */
#ifndef FORMATS_STREAM_INDEX_INDEXER_H
#define FORMATS_STREAM_INDEX_INDEXER_H

#include "formats/stream/index/carried.h"
#include "formats/stream/index/directory.h"

struct indexer {
    struct directory directory;
    struct sorter *ordered;
    struct carried carried;
    /* The times of every `stride`th event, which show where the marks belong. */
    int64_t *samples;
    size_t sample_count;
    uint64_t stride, until_sample;
};

struct indexer *indexer_create(const struct run *run, struct error *error);
void indexer_destroy(struct indexer *indexer);

/* `first` and `end` bound the frame's events, and are equal for a frame of definitions. */
MUST_CHECK int indexer_note_frame(struct indexer *indexer, uint64_t offset, const struct event *first,
                                  const struct event *end, struct error *error);
/* Leaves the batch empty. */
MUST_CHECK int indexer_add(struct indexer *indexer, struct batch *batch, struct error *error);
/* Sets the marks, of which a small trace gets none, and fills the sorter of `carried`. */
MUST_CHECK int indexer_finish(struct indexer *indexer, const struct source *source, struct error *error);

#endif
