/* Gives the machine the records that a reader and an extractor make of a structured file. */
#include <stdlib.h>

#include "tdl/sources/feed.h"
#include "tdl/sources/structured/blocks.h"
#include "tdl/sources/structured/tables.h"

enum { CELLS_AT_ONCE = 4096, BLOCK_MEMORY = 1 << 20 };

struct structured_feed {
    struct feed feed;
    struct table_walks walks;
    const struct mixing *mixing;
    bool has_begun, is_empty, found_any;
    uint32_t kept_nesting; /* deeper records are within one that was skipped */

    struct job_queue blocks;
    struct packed_block *current; /* collected, and being fed to the machine; or NULL */
    struct text walked;           /* records that are in no block yet */
    const struct walked *stop;    /* what follows the blocks, if it is no block; or NULL */
};

static void place_machine(struct machine *machine, int64_t position, const struct cell *path)
{
    machine->position.number = position;
    machine->position.path = path;
}

static enum feed_status refuse_value(struct structured_feed *structured, const struct packed_head *head)
{
    struct machine *machine = structured->feed.machine;
    struct cell cause, path;
    struct packed_block *block = structured->current;
    const char *at = block->bytes.bytes + block->unpacked + sizeof *head;
    block->unpacked = (size_t)(unpack_cell(unpack_cell(at, &cause), &path) - block->bytes.bytes);
    place_machine(machine, head->position, &path);
    int status = 0;
    if (head->kind == PACKED_UNMATCHED && structured->feed.source->declaration->source->ignores_unmatched &&
        !machine->explanation) {
        machine_count(machine, FINDING_LEFT_OUT, "values fit no record, and are left out", 1);
    } else {
        structured->kept_nesting =
            head->nesting < structured->kept_nesting ? head->nesting : structured->kept_nesting;
        machine_refuse(machine, "%.*s", TEXT_ARGUMENTS(text_of_cell(&cause)));
        status = machine_reject(machine, head->described);
    }
    machine->position.path = NULL;
    return status ? FEED_FAILED : FEED_GAVE;
}

/* Its rules would see the fields of an earlier record in place of those around it. */
static void count_orphan(struct machine *machine, int64_t position, const struct cell *path)
{
    place_machine(machine, position, path);
    machine_count(machine, FINDING_REPAIRED, "records are within a malformed one, and are skipped with it",
                  1);
    machine->position.path = NULL;
}

/* Stops before a value that is no record, so that the rules of those before it run first. */
static enum feed_status feed_in_order(struct structured_feed *structured)
{
    struct machine *machine = structured->feed.machine;
    struct packed_block *block = structured->current;
    block_clear_cells(block);
    machine_feed(machine, block->records, NULL, 0);
    struct packed_head head;
    while (block->cell_count < CELLS_AT_ONCE && block_peek(block, &head)) {
        size_t count = block->cell_count;
        if (head.kind != PACKED_RECORD && count)
            break;
        bool is_orphan = head.nesting > structured->kept_nesting;
        structured->kept_nesting = is_orphan ? structured->kept_nesting : UINT32_MAX;
        if (head.kind != PACKED_RECORD)
            return refuse_value(structured, &head);
        if (!block_unpack(block, &head))
            return fail_memory(machine->error);
        if (is_orphan) {
            count_orphan(machine, head.position, &block->cells[block->cell_count - 1]);
            block->cell_count = count;
        }
    }
    machine_feed(machine, block->records, block->cells, block->cell_count);
    return FEED_GAVE;
}

/* FEED_ENDED once the block has no more. */
static enum feed_status feed_block(struct structured_feed *structured)
{
    struct packed_block *block = structured->current;
    int status = head_start_feed(&block->head_start, structured->feed.machine, block->records);
    return status || block->unpacked == block->bytes.length ? status : feed_in_order(structured);
}

/* Blocks end at the same records however the walk was divided. Gives false if nothing more can be had now. */
static bool fill_block(struct structured_feed *structured, struct buffer *block, bool may_wait)
{
    struct text *rest = &structured->walked;
    while (block->length < RECORD_BLOCK_SIZE && !block->failed) {
        if (rest->length == 0) {
            const struct walked *walked = table_walks_next(&structured->walks, may_wait && !block->length);
            if (walked->status != WALK_GOES_ON) {
                structured->stop = walked->status == WALK_WOULD_WAIT ? NULL : walked;
                return false;
            }
            *rest = buffer_text(&walked->bytes);
        }
        size_t size = packed_run_size(*rest, RECORD_BLOCK_SIZE - block->length);
        buffer_append(block, rest->bytes, size);
        *rest = (struct text){rest->bytes + size, rest->length - size};
    }
    return true;
}

static int read_ahead(struct structured_feed *structured, bool may_wait)
{
    for (bool has_more = !structured->stop; has_more && !job_queue_is_full(&structured->blocks);) {
        struct packed_block *block = job_queue_vacant(&structured->blocks);
        block->bytes.length = 0;
        has_more = fill_block(structured, &block->bytes, may_wait && !structured->blocks.count);
        if (block->bytes.failed)
            return -1;
        if (block->bytes.length == 0)
            break;
        block->records = structured->feed.source->records;
        head_start_plan(&block->head_start, structured->feed.machine);
        job_queue_submit(&structured->blocks, block_run_ahead);
    }
    return 0;
}

static void begin_block(struct structured_feed *structured)
{
    struct packed_block *block = structured->current;
    structured->feed.machine->credit += STEPS_A_BYTE * block->bytes.length;
    structured->found_any = true;
    /* Its first records may be within one that was skipped. */
    if (structured->kept_nesting != UINT32_MAX) {
        block->head_start.next_record = block->head_start.records_end;
        block->unpacked = 0;
    }
}

static int report_damage(struct structured_feed *structured, const struct walked *damage)
{
    struct machine *machine = structured->feed.machine;
    struct cell path = cell_text(buffer_text(&damage->bytes));
    place_machine(machine, damage->position, &path);
    machine->malformed = true;
    int status = machine_reject_damage(machine, NULL, damage->status != WALK_LOST_RECORD);
    machine->position.path = NULL;
    structured->found_any = true;
    return status;
}

/* A mistyped path would otherwise give an empty trace, and no word of why. */
static enum feed_status end_file(struct structured_feed *structured)
{
    struct machine *machine = structured->feed.machine;
    const struct source_plan *source = structured->feed.source;
    const struct expression *path = source->records->declaration->paths;
    path = path ? path : source->declaration->source->paths;
    if (structured->is_empty && !machine->emptiness)
        machine->emptiness = arena_printf(&machine->arena, "%s is empty", machine->position.file);
    if (!structured->found_any && !structured->walks.items->extractor.has_met_path && path &&
        !machine->emptiness && !source->declaration->source->structure->has_queries)
        machine->emptiness =
            arena_printf(&machine->arena, "%s has no records: nothing is at `%.*s`", machine->position.file,
                         TEXT_ARGUMENTS(text_of_cell(&path->literal)));
    return FEED_ENDED;
}

/* Helpers need a batch for each block, which would make a stream's frames of any size. */
static int begin_file(struct structured_feed *structured)
{
    struct machine *machine = structured->feed.machine;
    const struct source_plan *source = structured->feed.source;
    const struct run *run = machine->run;
    structured->has_begun = true;
    machine->position = (struct position){.file = structured->walks.request.name,
                                          .structure = source->declaration->source->structure};
    machine->position_base = 0;
    if (structured->mixing->is_allowed)
        machine->batch_limit = HEAD_START_BATCH_LIMIT;
    if (structured->mixing->is_allowed && run_has_spare_threads(run))
        speculation_begin(machine, source, &structured->blocks);
    if (!machine->speculation)
        return job_queue_init(&structured->blocks, NULL, 1, sizeof(struct packed_block));
    size_t affordable = 1 + run_share(run, SHARE_DECODING) / 2 / BLOCK_MEMORY;
    return job_queue_init(&structured->blocks, run->workers,
                          run->threads < affordable ? run->threads : affordable, sizeof(struct packed_block));
}

static enum feed_status next_structured(struct feed *feed, bool may_wait)
{
    struct structured_feed *structured = (struct structured_feed *)feed;
    struct machine *machine = feed->machine;
    if (!structured->has_begun && begin_file(structured))
        return fail_memory(machine->error);
    if (structured->current) {
        enum feed_status status = feed_block(structured);
        if (status != FEED_ENDED)
            return status;
        structured->current = NULL;
        if (structured->mixing->is_allowed && !may_wait)
            return FEED_WOULD_WAIT;
    }
    if (read_ahead(structured, may_wait))
        return fail_memory(machine->error);
    structured->current = job_queue_collect(&structured->blocks);
    if (structured->current) {
        begin_block(structured);
        return FEED_GAVE;
    }
    const struct walked *stop = structured->stop;
    structured->stop = NULL;
    if (!stop || stop->status == WALK_ENDED)
        return stop ? end_file(structured) : FEED_WOULD_WAIT;
    *machine->error = stop->error;
    return stop->status == WALK_FAILED || report_damage(structured, stop) ? FEED_FAILED : FEED_GAVE;
}

static void start_early(struct feed *feed)
{
    walk_early(((struct structured_feed *)feed)->walks.items);
}

static void destroy_structured(struct feed *feed)
{
    struct structured_feed *structured = (struct structured_feed *)feed;
    job_queue_release(&structured->blocks, block_release);
    if (structured->has_begun) {
        speculation_end(feed->machine);
        feed->machine->batch_limit = BATCH_TARGET_SIZE;
    }
    table_walks_release(&structured->walks);
    free(structured);
}

struct feed *structured_feed_create(struct machine *machine, const struct source_plan *source,
                                    struct input *input, const struct file_list *files, bool is_example,
                                    const struct mixing *mixing)
{
    const struct structure_kind *kind = source->declaration->source->structure;
    const char *name = kind->files && !is_example ? machine->trace_name : input_name(input);
    if (!kind->open) {
        fail(machine->error, "%s: this build cannot read it; build with %s", name, kind->library);
        return NULL;
    }
    struct structured_feed *structured = feed_allocate(
        sizeof *structured, (struct feed){next_structured, destroy_structured, machine, source});
    if (!structured)
        return NULL;
    struct text head;
    structured->is_empty = !kind->files && input_path(input) &&
                           input_peek(input, 1, &head, machine->error) == 0 && head.length == 0;
    structured->kept_nesting = UINT32_MAX;
    structured->mixing = mixing;
    structured->feed.start_early = start_early;
    struct structure_request request = {input, source, NULL, machine->run, is_example, name, files};
    if (table_walks_open(&structured->walks, request, machine->error)) {
        destroy_structured(&structured->feed);
        return NULL;
    }
    return &structured->feed;
}
