/* Gathers lines in time order. A state's line stands at its begin, so it is held back until its
 * end is known. */
#ifndef FORMATS_PARAVER_WRITE_PAGE_H
#define FORMATS_PARAVER_WRITE_PAGE_H

#include "formats/paraver/write/lines.h"
#include "formats/paraver/write/printer.h"
#include "spill/backlog.h"

#define NO_LINE SIZE_MAX
#define NO_STATE INT64_MIN

/* Older tools read a line into a fixed buffer. */
enum { LINE_PAIR_LIMIT = 100 };

struct state_line {
    int64_t number; /* or NO_STATE */
    uint64_t address;
};

/* All that happens on one row at one time is a moment. It shares lines, and its messages come last.
 * Calls that fail fill `error`. */
struct page {
    struct backlog backlog;
    struct printer *printer;
    struct batch spent;
    struct error *error;

    int64_t time;
    uint32_t row, cpu;
    size_t first_line, last_line; /* the moment's, as offsets in the open block, or NO_LINE */
    struct batch messages;
};

static inline struct line *page_line(const struct page *page, size_t offset)
{
    return (struct line *)(page->backlog.open.batch.bytes + offset);
}

/* The pairs that follow go on a line of their own. */
static inline void page_break_line(struct page *page)
{
    page->last_line = NO_LINE;
}

static inline void page_set_cpu(struct page *page, uint32_t cpu)
{
    if (cpu != page->cpu)
        page_break_line(page);
    page->cpu = cpu;
}

static inline struct line *page_add_line(struct page *page)
{
    page->last_line = page->backlog.open.batch.length;
    page->first_line = page->first_line < page->last_line ? page->first_line : page->last_line;
    struct line *line = (struct line *)batch_extend(&page->backlog.open.batch, sizeof *line);
    if (UNLIKELY(!line)) {
        fail_memory(page->error);
        return NULL;
    }
    *line = (struct line){.time = page->time, .row = page->row, .cpu = page->cpu};
    return line;
}

/* Room for `count` pairs on one line, at most LINE_PAIR_LIMIT, or NULL. */
static inline struct line_pair *page_add_pairs(struct page *page, uint32_t count)
{
    bool fits =
        page->last_line != NO_LINE && page_line(page, page->last_line)->pair_count + count <= LINE_PAIR_LIMIT;
    if (!fits && !page_add_line(page))
        return NULL;
    page_line(page, page->last_line)->pair_count += count;
    void *pairs = batch_extend(&page->backlog.open.batch, count * sizeof(struct line_pair));
    if (UNLIKELY(!pairs))
        fail_memory(page->error);
    return pairs;
}

MUST_CHECK static inline int page_add_pair(struct page *page, uint32_t type, int64_t value)
{
    struct line_pair *pair = page_add_pairs(page, 1);
    if (UNLIKELY(!pair))
        return -1;
    *pair = (struct line_pair){.value = value, .type = type};
    return 0;
}

/* A state whose end is known. */
MUST_CHECK static inline int page_add_state(struct page *page, uint32_t state, int64_t end)
{
    struct line *line = page_add_line(page);
    if (UNLIKELY(!line))
        return -1;
    line->state = state;
    line->end = end;
    return 0;
}

/* Ends the row's state at this moment and begins another, which may be NO_STATE. */
MUST_CHECK static inline int page_change_state(struct page *page, struct state_line *state, int64_t number)
{
    if (state->number != NO_STATE &&
        backlog_fill(&page->backlog, state->address, &page->time, sizeof page->time, page->error))
        return -1;
    state->number = number;
    if (number == NO_STATE)
        return 0;
    bool has_room = page->first_line != NO_LINE && page_line(page, page->first_line)->end == 0;
    struct line *line = has_room ? page_line(page, page->first_line) : page_add_line(page);
    if (UNLIKELY(!line))
        return -1;
    line->state = (uint32_t)number;
    state->address = backlog_open_hole(&page->backlog, &line->end);
    return 0;
}

/* The caller fills it in. NULL on failure. */
struct line_message *page_add_message(struct page *page);

/* Whether a moment has grown so large that it must end and begin again. */
static inline bool page_is_overfull(const struct page *page)
{
    return page->backlog.open.batch.length + page->messages.length >= 2 * (size_t)BATCH_TARGET_SIZE;
}

MUST_CHECK int page_flush(struct page *page);

MUST_CHECK static inline int page_begin_moment(struct page *page, uint32_t row, uint32_t cpu, int64_t time)
{
    page->first_line = page->last_line = NO_LINE;
    page->row = row;
    page->cpu = cpu;
    page->time = time;
    return page->messages.length || batch_is_full(&page->backlog.open.batch) ? page_flush(page) : 0;
}

/* Borrows the printer and the error. */
void page_init(struct page *page, struct printer *printer, const struct run *run, struct error *error);
static inline bool page_is_blank(const struct page *page)
{
    return page->backlog.end == 0 && page->backlog.open.batch.length == 0 && page->messages.length == 0;
}

/* Prints the rest. No state is open. */
MUST_CHECK int page_finish(struct page *page);
void page_release(struct page *page);

#endif
