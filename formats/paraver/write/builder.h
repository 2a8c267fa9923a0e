/* Gathers lines in time order. A state's line stands at its begin, so it is held back until its
 * end is known. */
#ifndef FORMATS_PARAVER_WRITE_BUILDER_H
#define FORMATS_PARAVER_WRITE_BUILDER_H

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

/* All that happens on one row at one time is an instant. It shares lines, and its messages come last.
 * Calls that fail fill `error`. */
struct line_builder {
    struct backlog backlog;
    struct printer *printer;
    struct batch spent;
    struct error *error;

    int64_t time;
    int64_t reach; /* the latest time of any line, or end of any state */
    uint32_t row, cpu;
    size_t first_line, last_line; /* the instant's, as offsets in the open block, or NO_LINE */
    struct batch messages;
};

static inline struct line *builder_line(const struct line_builder *builder, size_t offset)
{
    return (struct line *)(builder->backlog.open.batch.bytes + offset);
}

/* The pairs that follow go on a line of their own. */
static inline void builder_break_line(struct line_builder *builder)
{
    builder->last_line = NO_LINE;
}

/* The instant's state is to follow its events. */
static inline void builder_put_state_last(struct line_builder *builder)
{
    builder->first_line = NO_LINE;
}

static inline void builder_set_cpu(struct line_builder *builder, uint32_t cpu)
{
    if (cpu != builder->cpu)
        builder_break_line(builder);
    builder->cpu = cpu;
}

static inline void builder_reach(struct line_builder *builder, int64_t time)
{
    builder->reach = time > builder->reach ? time : builder->reach;
}

static inline struct line *builder_add_line(struct line_builder *builder)
{
    builder_reach(builder, builder->time);
    builder->last_line = builder->backlog.open.batch.length;
    builder->first_line = builder->first_line < builder->last_line ? builder->first_line : builder->last_line;
    struct line *line = (struct line *)batch_extend(&builder->backlog.open.batch, sizeof *line);
    if (UNLIKELY(!line)) {
        fail_memory(builder->error);
        return NULL;
    }
    *line = (struct line){.time = builder->time, .row = builder->row, .cpu = builder->cpu};
    return line;
}

/* Room for `count` pairs on one line, at most LINE_PAIR_LIMIT, or NULL. */
static inline struct line_pair *builder_add_pairs(struct line_builder *builder, uint32_t count)
{
    bool fits = builder->last_line != NO_LINE &&
                builder_line(builder, builder->last_line)->pair_count + count <= LINE_PAIR_LIMIT;
    if (!fits && !builder_add_line(builder))
        return NULL;
    builder_line(builder, builder->last_line)->pair_count += count;
    void *pairs = batch_extend(&builder->backlog.open.batch, count * sizeof(struct line_pair));
    if (UNLIKELY(!pairs))
        fail_memory(builder->error);
    return pairs;
}

MUST_CHECK static inline int builder_add_pair(struct line_builder *builder, uint32_t type, int64_t value)
{
    struct line_pair *pair = builder_add_pairs(builder, 1);
    if (UNLIKELY(!pair))
        return -1;
    *pair = (struct line_pair){.value = value, .type = type};
    return 0;
}

/* A state whose end is known. */
MUST_CHECK static inline int builder_add_state(struct line_builder *builder, uint32_t state, int64_t end)
{
    struct line *line = builder_add_line(builder);
    if (UNLIKELY(!line))
        return -1;
    line->state = state;
    line->end = end;
    builder_reach(builder, end);
    return 0;
}

/* Ends the row's state at this instant and begins another, which may be NO_STATE. */
MUST_CHECK static inline int builder_change_state(struct line_builder *builder, struct state_line *state,
                                                  int64_t number)
{
    if (state->number != NO_STATE &&
        backlog_fill(&builder->backlog, state->address, &builder->time, sizeof builder->time, builder->error))
        return -1;
    if (state->number != NO_STATE)
        builder_reach(builder, builder->time);
    state->number = number;
    if (number == NO_STATE)
        return 0;
    bool has_room = builder->first_line != NO_LINE && builder_line(builder, builder->first_line)->end == 0;
    struct line *line = has_room ? builder_line(builder, builder->first_line) : builder_add_line(builder);
    if (UNLIKELY(!line))
        return -1;
    line->state = (uint32_t)number;
    state->address = backlog_open_hole(&builder->backlog, &line->end);
    return 0;
}

/* The caller fills it in. NULL on failure. */
struct line_message *builder_add_message(struct line_builder *builder);

/* Whether an instant has grown so large that it must end and begin again. */
static inline bool builder_is_overfull(const struct line_builder *builder)
{
    return builder->backlog.open.batch.length + builder->messages.length >= 2 * (size_t)BATCH_TARGET_SIZE;
}

MUST_CHECK int builder_flush(struct line_builder *builder);

MUST_CHECK static inline int builder_begin_instant(struct line_builder *builder, uint32_t row, uint32_t cpu,
                                                   int64_t time)
{
    builder->first_line = builder->last_line = NO_LINE;
    builder->row = row;
    builder->cpu = cpu;
    builder->time = time;
    return builder->messages.length || batch_is_full(&builder->backlog.open.batch) ? builder_flush(builder)
                                                                                   : 0;
}

/* Borrows the printer and the error. */
void builder_init(struct line_builder *builder, struct printer *printer, const struct run *run,
                  struct error *error);
static inline bool builder_is_blank(const struct line_builder *builder)
{
    return builder->backlog.end == 0 && builder->backlog.open.batch.length == 0 &&
           builder->messages.length == 0;
}

/* Prints the rest. No state is open. */
MUST_CHECK int builder_finish(struct line_builder *builder);
void builder_release(struct line_builder *builder);

#endif
