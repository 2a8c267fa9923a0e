#include "carm/bursts/semantic.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "carm/bursts/window_reader.h"
#include "io/path.h"

struct span_cursor {
    struct buffer scratch;
    struct text records;
    size_t next_chunk;
    struct span current;
    bool has_current;
};

bool window_is_file(const char *window)
{
    struct stat status;
    if (text_equals_any_case(path_suffix(window), text_of(".csv")))
        return true;
    return stat(window, &status) == 0 && !S_ISDIR(status.st_mode);
}

int semantic_load(struct semantic *semantic, const char *path, struct analysis *analysis, struct error *error)
{
    /* Half is for the chunks that the cursors read back. */
    size_t memory = run_share(analysis->run, SHARE_WINDOW);
    if (buckets_init(&semantic->spans, analysis->row_count, memory, analysis->run, error))
        return -1;
    semantic->cursors = calloc((size_t)analysis->row_count + 1, sizeof *semantic->cursors);
    if (!semantic->cursors)
        return fail_memory(error);
    return read_window(path, analysis, &semantic->spans, error);
}

void semantic_release(struct semantic *semantic)
{
    for (uint32_t row = 0; semantic->cursors && row < semantic->spans.count; row++)
        buffer_release(&semantic->cursors[row].scratch);
    free(semantic->cursors);
    buckets_release(&semantic->spans);
}

/* Gives 1, 0 if the row has no more spans, or -1. */
static int peek_span(struct semantic *semantic, uint32_t row, struct span *span, struct error *error)
{
    struct span_cursor *cursor = &semantic->cursors[row];
    while (cursor->records.length == 0) {
        if (cursor->next_chunk == buckets_chunk_count(&semantic->spans, row))
            return 0;
        if (buckets_read(&semantic->spans, row, cursor->next_chunk++, &cursor->scratch, &cursor->records,
                         error))
            return -1;
    }
    memcpy(span, cursor->records.bytes, sizeof *span);
    return 1;
}

/* Paraver rounds the times that it exports, so an edge a little after the burst's start is that
 * start, unless it is nearer to the burst's end. */
static bool starts_from(const struct burst *burst, int64_t edge, int64_t slack)
{
    int64_t ahead = edge - burst->start;
    return ahead <= 0 || (ahead <= slack && ahead < burst->duration - ahead);
}

int semantic_apply(struct semantic *semantic, struct burst *burst, struct error *error)
{
    struct span_cursor *cursor = &semantic->cursors[burst->row];
    struct span next;
    int status;
    while ((status = peek_span(semantic, burst->row, &next, error)) > 0 &&
           starts_from(burst, next.begin, next.slack)) {
        cursor->current = next;
        cursor->has_current = true;
        cursor->records =
            (struct text){cursor->records.bytes + sizeof next, cursor->records.length - sizeof next};
    }
    if (status < 0 || !cursor->has_current)
        return status < 0 ? -1 : 0;

    const struct span *span = &cursor->current;
    bool adjoins_next = status > 0 && next.begin - span->end <= 2 * span->slack;
    if (adjoins_next || !starts_from(burst, span->end, span->slack)) {
        burst->flags |= BURST_IN_WINDOW;
        burst->window_value = span->value;
        burst->window_label = span->label;
    }
    return 0;
}
