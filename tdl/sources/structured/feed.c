/* Gives the machine the records that a reader and an extractor make of a structured file. */
#include <stdlib.h>

#include "base/array.h"
#include "tdl/sources/feed.h"
#include "tdl/sources/structured/walk.h"

enum { CELLS_AT_ONCE = 4096 };

struct structured_feed {
    struct feed feed;
    struct walk walk;
    bool is_empty, found_any;
    uint32_t kept_nesting; /* deeper records are within one that was skipped */

    struct text block;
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
        bool is_orphan = head.nesting > structured->kept_nesting;
        structured->kept_nesting = is_orphan ? structured->kept_nesting : UINT32_MAX;
        if (head.kind != PACKED_RECORD)
            return refuse_value(structured, &head, at + sizeof head);
        const struct record_plan *record = &records[head.record];
        if (ARRAY_RESERVE(structured->cells, structured->capacity, count + 1 + record->cell_count))
            return fail_memory(machine->error);
        structured->cells[count] = (struct cell){.integer = head.position, .length = head.record};
        at = unpack_fields(record, at + sizeof head, &structured->cells[count + 1], &structured->lists);
        if (!at)
            return fail_memory(machine->error);
        if (is_orphan)
            count_orphan(machine, head.position, &structured->cells[count + record->cell_count]);
        else
            count += 1 + record->cell_count;
    }
    structured->unpacked = (size_t)(at - structured->block.bytes);
    machine_feed(machine, records, structured->cells, count);
    return FEED_GAVE;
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
    if (!structured->found_any && !structured->walk.extractor.has_met_path && path && !machine->emptiness &&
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
        const struct walked *walked = walk_next(&structured->walk, may_wait);
        structured->block = walked->status == WALK_GOES_ON ? buffer_text(&walked->bytes) : text_of("");
        structured->unpacked = 0;
        machine->credit += STEPS_A_BYTE * structured->block.length;
        if (walked->status == WALK_ENDED)
            return end_file(structured);
        if (walked->status == WALK_WOULD_WAIT)
            return FEED_WOULD_WAIT;
        if (walked->status == WALK_GOES_ON)
            continue;
        *machine->error = walked->error;
        if (walked->status == WALK_FAILED || report_damage(structured, walked))
            return FEED_FAILED;
    }
    return feed_block(structured);
}

static void destroy_structured(struct feed *feed)
{
    struct structured_feed *structured = (struct structured_feed *)feed;
    walk_release(&structured->walk);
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
    struct text head;
    structured->is_empty = !kind->files && input_path(input) &&
                           input_peek(input, 1, &head, machine->error) == 0 && head.length == 0;
    structured->kept_nesting = UINT32_MAX;
    struct structure_request request = {input, source, NULL, machine->run, is_example, name, files};
    if (walk_open(&structured->walk, request, machine->error)) {
        destroy_structured(&structured->feed);
        return NULL;
    }
    machine->position = (struct position){.file = name, .structure = kind};
    machine->position_base = 0;
    return &structured->feed;
}
