#include "formats/paraver/write/page.h"

void page_init(struct page *page, struct printer *printer, const struct run *run, struct error *error)
{
    *page = (struct page){
        .backlog = {.run = run, .memory = run->memory / 8},
        .printer = printer,
        .error = error,
        .row = NO_ROW,
        .first_line = NO_LINE,
        .last_line = NO_LINE,
    };
}

struct line_message *page_add_message(struct page *page)
{
    struct line *line =
        (struct line *)batch_extend(&page->messages, sizeof *line + sizeof(struct line_message));
    if (!line) {
        fail_memory(page->error);
        return NULL;
    }
    *line =
        (struct line){.time = page->time, .row = page->row, .cpu = page->cpu, .pair_count = MESSAGE_FOLLOWS};
    return (struct line_message *)(line + 1);
}

static int append_messages(struct page *page)
{
    if (page->messages.length == 0)
        return 0;
    void *room = batch_extend(&page->backlog.open.batch, page->messages.length);
    if (!room)
        return fail_memory(page->error);
    memcpy(room, page->messages.bytes, page->messages.length);
    page->messages.length = 0;
    return 0;
}

static int print_complete_blocks(struct page *page)
{
    if (backlog_push(&page->backlog, page->error))
        return -1;
    for (;;) {
        int status = backlog_take(&page->backlog, &page->spent, page->error);
        if (status <= 0)
            return status;
        if (printer_add(page->printer, &page->spent, page->error))
            return -1;
    }
}

int page_flush(struct page *page)
{
    if (append_messages(page))
        return -1;
    return batch_is_full(&page->backlog.open.batch) ? print_complete_blocks(page) : 0;
}

int page_finish(struct page *page)
{
    if (append_messages(page) || print_complete_blocks(page))
        return -1;
    return printer_finish(page->printer, page->error);
}

void page_release(struct page *page)
{
    backlog_release(&page->backlog);
    batch_release(&page->spent);
    batch_release(&page->messages);
}
