/* Gives the machine the records that a reader and an extractor make of a structured file. */
#include <stdlib.h>

#include "base/array.h"
#include "tdl/sources/feed.h"
#include "tdl/sources/structured/extractor.h"

enum { CELLS_AT_ONCE = 4096 };

struct structured_feed {
    struct feed feed;
    struct extractor extractor;
    struct structure_reader *reader;
    bool ended, found_any;

    struct buffer block;
    size_t unpacked; /* of the block */
    struct cell *cells;
    size_t capacity;
    struct scratch lists;
};

static void place_machine(struct machine *machine, int64_t position, const struct cell *path)
{
    machine->position.number = position;
    machine->position.path = path;
}

static enum feed_status refuse_value(struct structured_feed *structured, const struct packed_head *head,
                                     const char *at)
{
    struct machine *machine = structured->feed.machine;
    struct cell cause, path;
    structured->unpacked = (size_t)(unpack_cell(unpack_cell(at, &cause), &path) - structured->block.bytes);
    place_machine(machine, head->position, &path);
    int status = 0;
    if (head->kind == PACKED_UNMATCHED && structured->feed.source->declaration->source->ignores_unmatched &&
        !machine->explanation) {
        machine_count(machine, FINDING_LEFT_OUT, "values fit no record, and are left out", 1);
    } else {
        machine_refuse(machine, "%.*s", TEXT_ARGUMENTS(text_of_cell(&cause)));
        status = machine_reject(machine, head->described);
    }
    machine->position.path = NULL;
    return status ? FEED_FAILED : FEED_GAVE;
}

/* Stops before a value that is no record, so that the rules of those before it run first. */
static enum feed_status feed_block(struct structured_feed *structured)
{
    struct machine *machine = structured->feed.machine;
    const struct record_plan *records = structured->feed.source->records;
    const char *at = structured->block.bytes + structured->unpacked,
               *end = structured->block.bytes + structured->block.length;
    size_t count = 0;
    scratch_rewind(&structured->lists, 0);
    machine_feed(machine, records, NULL, 0);
    structured->found_any = true;
    while (at < end && count < CELLS_AT_ONCE) {
        struct packed_head head;
        memcpy(&head, at, sizeof head);
        if (head.kind != PACKED_RECORD && count)
            break;
        if (head.kind != PACKED_RECORD)
            return refuse_value(structured, &head, at + sizeof head);
        const struct record_plan *record = &records[head.record];
        if (ARRAY_RESERVE(structured->cells, structured->capacity, count + 1 + record->cell_count))
            return fail_memory(machine->error);
        structured->cells[count] = (struct cell){.integer = head.position, .length = head.record};
        at = unpack_fields(record, at + sizeof head, &structured->cells[count + 1], &structured->lists);
        if (!at)
            return fail_memory(machine->error);
        count += 1 + record->cell_count;
    }
    structured->unpacked = (size_t)(at - structured->block.bytes);
    machine_feed(machine, records, structured->cells, count);
    return FEED_GAVE;
}

static int report_damage(struct structured_feed *structured, enum walk_status loss)
{
    struct machine *machine = structured->feed.machine;
    struct cell path = cell_text(extractor_path(&structured->extractor));
    place_machine(machine, structured->extractor.position, &path);
    machine->malformed = true;
    int status = machine_reject_damage(machine, NULL, loss != WALK_LOST_RECORD);
    machine->position.path = NULL;
    if (loss == WALK_LOST_REST)
        extractor_abandon(&structured->extractor, 0);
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
    if (!structured->found_any && !structured->extractor.has_met_path && path && !machine->emptiness &&
        !source->declaration->source->structure->has_queries)
        machine->emptiness =
            arena_printf(&machine->arena, "%s has no records: nothing is at `%.*s`", machine->position.file,
                         TEXT_ARGUMENTS(text_of_cell(&path->literal)));
    return FEED_ENDED;
}

static enum feed_status next_structured(struct feed *feed, bool may_wait)
{
    struct structured_feed *structured = (struct structured_feed *)feed;
    struct machine *machine = feed->machine;
    while (structured->unpacked == structured->block.length) {
        int taken = record_queue_take(&structured->extractor.queue, &structured->block, machine->error);
        if (taken < 0)
            return FEED_FAILED;
        structured->unpacked = taken ? 0 : structured->block.length;
        machine->credit += taken ? STEPS_A_BYTE * structured->block.length : 0;
        if (taken)
            continue;
        if (structured->ended)
            return end_file(structured);
        enum walk_status status = structured->reader->walk(structured->reader, may_wait, machine->error);
        if (status == WALK_WOULD_WAIT)
            return FEED_WOULD_WAIT;
        if (status == WALK_FAILED || (status >= WALK_LOST_RECORD && report_damage(structured, status)))
            return FEED_FAILED;
        structured->ended = status == WALK_ENDED || status == WALK_LOST_REST;
    }
    return feed_block(structured);
}

static void destroy_structured(struct feed *feed)
{
    struct structured_feed *structured = (struct structured_feed *)feed;
    if (structured->reader)
        structured->reader->destroy(structured->reader);
    extractor_release(&structured->extractor);
    buffer_release(&structured->block);
    scratch_release(&structured->lists);
    free(structured->cells);
    free(structured);
}

struct feed *structured_feed_create(struct machine *machine, const struct source_plan *source,
                                    struct input *input, const struct file_list *files, bool is_example)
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
    extractor_init(&structured->extractor, source, machine->run);
    struct structure_request request = {input, source, &structured->extractor, machine->run, is_example,
                                        name,  files};
    structured->reader = kind->open(&request, machine->error);
    if (!structured->reader) {
        destroy_structured(&structured->feed);
        return NULL;
    }
    machine->position = (struct position){.file = name, .structure = kind};
    machine->position_base = 0;
    return &structured->feed;
}
