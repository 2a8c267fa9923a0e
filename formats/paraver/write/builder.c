#include "formats/paraver/write/builder.h"

void builder_init(struct line_builder *builder, struct printer *printer, const struct run *run,
                  struct error *error)
{
    *builder = (struct line_builder){
        .backlog = {.run = run, .memory = run_share(run, SHARE_BACKLOG)},
        .printer = printer,
        .error = error,
        .row = NO_ROW,
        .first_line = NO_LINE,
        .last_line = NO_LINE,
    };
}

struct line_message *builder_add_message(struct line_builder *builder)
{
    struct line *line =
        (struct line *)batch_extend(&builder->messages, sizeof *line + sizeof(struct line_message));
    if (!line) {
        fail_memory(builder->error);
        return NULL;
    }
    *line = (struct line){
        .time = builder->time, .row = builder->row, .cpu = builder->cpu, .pair_count = MESSAGE_FOLLOWS};
    return (struct line_message *)(line + 1);
}

static int append_messages(struct line_builder *builder)
{
    if (builder->messages.length == 0)
        return 0;
    void *room = batch_extend(&builder->backlog.open.batch, builder->messages.length);
    if (!room)
        return fail_memory(builder->error);
    memcpy(room, builder->messages.bytes, builder->messages.length);
    builder->messages.length = 0;
    return 0;
}

static int print_complete_blocks(struct line_builder *builder)
{
    if (backlog_push(&builder->backlog, builder->error))
        return -1;
    for (;;) {
        int status = backlog_take(&builder->backlog, &builder->spent, builder->error);
        if (status <= 0)
            return status;
        if (printer_add(builder->printer, &builder->spent, builder->error))
            return -1;
    }
}

int builder_flush(struct line_builder *builder)
{
    if (append_messages(builder))
        return -1;
    return batch_is_full(&builder->backlog.open.batch) ? print_complete_blocks(builder) : 0;
}

int builder_finish(struct line_builder *builder)
{
    if (append_messages(builder) || print_complete_blocks(builder))
        return -1;
    return printer_finish(builder->printer, builder->error);
}

void builder_release(struct line_builder *builder)
{
    backlog_release(&builder->backlog);
    batch_release(&builder->spent);
    batch_release(&builder->messages);
}
