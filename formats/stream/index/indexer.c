#include "formats/stream/index/indexer.h"

#include <stdlib.h>

#include "formats/stream/index/follow.h"

enum {
    SAMPLE_LIMIT = 1 << 16,
    /* Between two marks lie at least so many bytes of events, which keeps the index small beside them. */
    BYTES_A_MARK = 1 << 20,
    BYTES_A_MARK_AND_CONTAINER = 4 << 10,
    FEWEST_MARKS = 3,
};

struct indexer *indexer_create(const struct run *run, struct error *error)
{
    struct indexer *indexer = calloc(1, sizeof *indexer);
    if (!indexer) {
        fail_memory(error);
        return NULL;
    }
    indexer->stride = indexer->until_sample = 1;
    indexer->samples = malloc(SAMPLE_LIMIT * sizeof *indexer->samples);
    indexer->ordered = sorter_create(run, run_share(run, SHARE_WRITER_SORTER), error);
    indexer->carried.marks = &indexer->directory.marks;
    indexer->carried.sorter = sorter_create_keyed(run, run_share(run, SHARE_INDEX), carried_home, error);
    if (indexer->samples && indexer->ordered && indexer->carried.sorter)
        return indexer;
    indexer_destroy(indexer);
    fail_memory(error);
    return NULL;
}

void indexer_destroy(struct indexer *indexer)
{
    if (!indexer)
        return;
    directory_release(&indexer->directory);
    sorter_destroy(indexer->ordered);
    carried_release(&indexer->carried);
    free(indexer->samples);
    free(indexer);
}

static void take_sample(struct indexer *indexer, int64_t time)
{
    if (indexer->sample_count == SAMPLE_LIMIT) {
        indexer->sample_count /= 2;
        indexer->stride *= 2;
        for (size_t i = 0; i < indexer->sample_count; i++)
            indexer->samples[i] = indexer->samples[2 * i];
    }
    indexer->samples[indexer->sample_count++] = time;
    indexer->until_sample = indexer->stride;
}

int indexer_note_frame(struct indexer *indexer, uint64_t offset, const struct event *first,
                       const struct event *end, struct error *error)
{
    struct stretch frame = {offset, INT64_MAX, INT64_MIN, first == end};
    for (const struct event *event = first; event != end;
         event = (const struct event *)((const char *)event + event->size)) {
        frame.first = event->time < frame.first ? event->time : frame.first;
        frame.last = event->time > frame.last ? event->time : frame.last;
        if (--indexer->until_sample == 0)
            take_sample(indexer, event->time);
    }
    return directory_add_frame(&indexer->directory, frame) ? fail_memory(error) : 0;
}

int indexer_add(struct indexer *indexer, struct batch *batch, struct error *error)
{
    return sorter_add(indexer->ordered, batch, error);
}

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void choose_marks(struct indexer *indexer, uint32_t container_count)
{
    struct marks *marks = &indexer->directory.marks;
    uint64_t spacing = (uint64_t)container_count * BYTES_A_MARK_AND_CONTAINER;
    uint64_t parts = sorter_size(indexer->ordered) / (spacing > BYTES_A_MARK ? spacing : BYTES_A_MARK);
    parts = parts <= MARK_LIMIT ? parts : MARK_LIMIT + 1;
    if (parts <= FEWEST_MARKS)
        return;
    qsort(indexer->samples, indexer->sample_count, sizeof *indexer->samples, compare_times);
    for (uint64_t part = 1; part < parts; part++) {
        int64_t time = indexer->samples[part * indexer->sample_count / parts];
        if (marks->count == 0 || time > marks->times[marks->count])
            marks->times[++marks->count] = time;
    }
}

int indexer_finish(struct indexer *indexer, const struct source *source, struct error *error)
{
    choose_marks(indexer, source->definitions->container_count);
    if (indexer->directory.marks.count == 0)
        return 0;
    run_begin_phase(source->run, "indexing", 0);
    return sorter_finish(indexer->ordered, error) ||
                   index_follow(source, indexer->ordered, &indexer->carried, error)
               ? -1
               : carried_finish(&indexer->carried, error);
}
