/* The frame of an index that says where all else is, as travert-stream(5) specifies. */
#ifndef FORMATS_STREAM_INDEX_DIRECTORY_H
#define FORMATS_STREAM_INDEX_DIRECTORY_H

#include "base/buffer.h"
#include "formats/stream/index/marks.h"
#include "model/source.h"

/* Consecutive frames, up to the next stretch. */
struct stretch {
    uint64_t offset;
    int64_t first, last; /* of its events' own times; first > last if it has none */
    bool has_definitions;
};

/* A zeroed one is empty. */
struct directory {
    struct trace_extent extent;
    struct marks marks;
    /* Where the events stored under each mark begin, and then where they end. The first is also where the
     * last stretch ends. */
    uint64_t offsets[MARK_LIMIT + 2];
    struct stretch *stretches;
    size_t stretch_count, stretch_capacity;
    unsigned doublings; /* of the frames in a stretch */
    size_t frames_left; /* for the last one */
};

/* Adds a stretch of one frame. Their number stays bounded, as neighbours merge. Fails when memory runs out.
 */
MUST_CHECK int directory_add_frame(struct directory *directory, struct stretch frame);
void directory_encode(const struct directory *directory, struct buffer *out);
/* False if it is malformed or of a later version, or memory runs out. */
bool directory_decode(struct directory *directory, struct text payload);
void directory_release(struct directory *directory);

#endif
