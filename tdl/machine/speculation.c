#include "tdl/machine/speculation.h"

#include <stdlib.h>

#include "base/array.h"
#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"
#include "tdl/machine/stores.h"

enum {
    HOT_BLOCKS = 16,  /* for so long after a change, helpers keep away from a store */
    FIRST_PAUSE = 2,  /* in blocks, while a trace defines what it will use */
    PAUSE_LIMIT = 64, /* after helpers have been of no use, again and again */
    FREE_YIELDS = 32, /* beyond these, a helper gives up if it yields more than a share of its block */
    YIELDED_SHARE = 3,
    INSTRUCTIONS_FOR_HELPERS = 32 << 10,
};

struct speculation {
    struct watcher watcher;
    struct machine *leader;
    const struct source_plan *source;
    const struct job_queue *blocks;
    uint64_t block, paused_until, pause;
    uint64_t version, generation;
    bool has_helpers; /* in this generation */

    uint64_t *changed; /* for each store that is hot, the block of its latest change; else 0 */
    uint32_t *hot;
    size_t hot_count;
};

struct postponed {
    struct cell value;
    const struct cell *record;
    uint32_t instruction;
};

/* Records that are the leader's, and how much of the helper's work comes before them. */
struct yielded {
    const struct cell *first, *end;
    size_t events, postponed;
};

static void pause_helpers(struct speculation *speculation)
{
    speculation->paused_until = speculation->block + speculation->pause;
    speculation->pause = speculation->pause < PAUSE_LIMIT ? 2 * speculation->pause + 1 : PAUSE_LIMIT;
}

static NEVER_INLINE void halt_helpers(struct speculation *speculation)
{
    speculation->version++;
    if (!speculation->has_helpers)
        return;
    job_queue_wait(speculation->blocks);
    speculation->has_helpers = false;
    speculation->generation++;
    pause_helpers(speculation);
}

void speculation_note_change(struct speculation *speculation, uint32_t store)
{
    if (store == STORE_OF_DEFINITIONS || !speculation->changed[store]) {
        halt_helpers(speculation);
        if (store == STORE_OF_DEFINITIONS)
            return;
        speculation->hot[speculation->hot_count++] = store;
    }
    speculation->changed[store] = speculation->block;
}

static void note_definition(struct watcher *watcher)
{
    halt_helpers((struct speculation *)watcher);
}

void speculation_begin(struct machine *machine, const struct source_plan *source,
                       const struct job_queue *blocks)
{
    const struct program *program = machine->program;
    if (machine->run->threads < 2 || !machine->run->workers || machine->explanation ||
        program->tracks_stacks || program->instruction_count > INSTRUCTIONS_FOR_HELPERS)
        return;
    size_t stores = store_of_table(program, program->table_count);
    struct speculation *speculation = machine->speculation = malloc(sizeof *speculation);
    if (!speculation)
        return;
    *speculation = (struct speculation){.watcher = {note_definition},
                                        .leader = machine,
                                        .source = source,
                                        .blocks = blocks,
                                        .block = 1,
                                        .paused_until = 1 + FIRST_PAUSE,
                                        .version = 1,
                                        .generation = 1,
                                        .changed = calloc(stores, sizeof *speculation->changed),
                                        .hot = calloc(stores, sizeof *speculation->hot)};
    definitions_watch(machine->definitions, &speculation->watcher);
    if (!speculation->changed || !speculation->hot)
        speculation_end(machine);
}

void speculation_end(struct machine *machine)
{
    if (!machine->speculation)
        return;
    definitions_unwatch(machine->definitions, &machine->speculation->watcher);
    free(machine->speculation->changed);
    free(machine->speculation->hot);
    free(machine->speculation);
    machine->speculation = NULL;
}

static void cool_stores(struct speculation *speculation)
{
    for (size_t i = speculation->hot_count; i-- > 0;) {
        uint64_t *changed = &speculation->changed[speculation->hot[i]];
        if (speculation->block - *changed <= HOT_BLOCKS)
            continue;
        *changed = 0;
        speculation->hot[i] = speculation->hot[--speculation->hot_count];
        speculation->version++;
    }
}

static enum opcode helpers_call(const struct program *program, const struct call *call)
{
    enum effect effect = call->function->effect;
    if (effect == EFFECT_REPORTS && call_is_constant(program, call))
        return OP_POSTPONE;
    return effect == EFFECT_NONE || effect == EFFECT_READS_TABLE ? OP_CALL : OP_YIELD;
}

/* A sum may overflow, and --keep-going would then have to take back the rest of its record. */
static bool may_postpone(const struct speculation *speculation, const struct instruction *at)
{
    bool may_fail = at->opcode == OP_UPDATE && at->detail <= UPDATE_SUBTRACT;
    return speculation->changed[at->a] && !speculation->changed[at->b] &&
           !(may_fail && speculation->leader->run->keep_going);
}

static enum opcode helpers_opcode(const struct speculation *speculation, const struct instruction *at)
{
    const struct program *program = speculation->leader->program;
    if ((at->opcode == OP_STORE || at->opcode == OP_UPDATE) && program->is_global[at->a])
        return may_postpone(speculation, at) ? OP_POSTPONE : OP_YIELD;
    if (at->opcode == OP_PUT_1 || stores_are_used(program, at, speculation->changed))
        return OP_YIELD;
    return at->opcode == OP_CALL ? helpers_call(program, at->plan) : at->opcode;
}

static void brief_helper(const struct speculation *speculation, struct machine *helper)
{
    const struct machine *leader = speculation->leader;
    const struct program *program = leader->program;
    memcpy(helper->registers, leader->registers, program->register_count * sizeof *helper->registers);
    helper->objects = leader->objects;
    helper->settings = leader->settings;
    helper->path = leader->path;
    helper->zone = leader->zone;
    helper->batch_limit = leader->batch_limit;
    for (uint32_t i = 0; i < program->instruction_count; i++) {
        struct op *op = &helper->code[i];
        op->opcode = helpers_opcode(speculation, &program->instructions[i]);
        if (op->opcode == OP_POSTPONE && program->instructions[i].opcode != OP_UPDATE)
            op->target = op + 1;
    }
    helper->plans = speculation->source->records;
}

void head_start_plan(struct head_start *start, struct machine *machine)
{
    struct speculation *speculation = machine->speculation;
    start->generation = 0;
    if (!speculation)
        return;
    speculation->block++;
    cool_stores(speculation);
    if (speculation->block <= speculation->paused_until)
        return;
    if (!start->helper)
        start->helper = machine_create_helper(machine);
    if (!start->helper || ARRAY_RESERVE(start->yielded, start->yielded_capacity, 1))
        return;
    if (start->version != speculation->version)
        brief_helper(speculation, start->helper);
    start->helper->head_start = start;
    start->version = speculation->version;
    start->generation = speculation->generation;
    speculation->has_helpers = true;
}

void head_start_yield(struct head_start *start)
{
    start->yields = true;
    start->helper->records_end = start->helper->next_record;
}

/* A run of extremes of one variable needs only its own extreme. That may come from a record which is then
 * taken back, but the leader will run that one next, and get as far. */
static bool fold_extreme(struct head_start *start, const struct instruction *at, const struct cell *value)
{
    enum { LOOK_BACK = 6 };
    const struct instruction *code = start->helper->program->instructions;
    size_t first = start->yielded_count ? start->yielded[start->yielded_count - 1].postponed : 0;
    first = start->postponed_count - first > LOOK_BACK ? start->postponed_count - LOOK_BACK : first;
    for (size_t i = start->postponed_count; i-- > first;) {
        const struct instruction *earlier = &code[start->postponed[i].instruction];
        struct cell *held = &start->postponed[i].value;
        if (earlier->a != at->a)
            continue;
        if (earlier->opcode != OP_UPDATE || earlier->detail != at->detail || held->kind != value->kind)
            return false;
        if ((value->integer > held->integer) == (at->detail == UPDATE_MAX))
            held->integer = value->integer;
        return true;
    }
    return false;
}

bool head_start_postpone(struct head_start *start, uint32_t instruction, const struct cell *value)
{
    const struct machine *helper = start->helper;
    const struct instruction *at = &helper->program->instructions[instruction];
    if (at->opcode == OP_UPDATE && at->detail >= UPDATE_MIN &&
        (value->kind == CELL_INTEGER || value->kind == CELL_TIME) && fold_extreme(start, at, value))
        return true;
    /* Text that is no constant does not outlast the record. */
    if ((value->kind == CELL_TEXT && at->opcode != OP_CALL) ||
        ARRAY_RESERVE(start->postponed, start->postponed_capacity, start->postponed_count + 1))
        return false;
    struct postponed *postponed = &start->postponed[start->postponed_count++];
    cell_copy(&postponed->value, value);
    postponed->record = helper->record;
    postponed->instruction = instruction;
    return start->postponed_count <= helper->batch_limit / sizeof *postponed;
}

static void take_back_record(struct head_start *start)
{
    const struct machine *helper = start->helper;
    start->events.length = helper->record_start;
    while (start->postponed_count && start->postponed[start->postponed_count - 1].record == helper->record)
        start->postponed_count--;
}

void head_start_run(struct head_start *start, const struct cell *cells, size_t count)
{
    struct machine *helper = start->helper;
    start->next_record = cells;
    start->records_end = count ? cells + count : cells;
    start->events.length = start->postponed_count = start->yielded_count = start->next_yielded = 0;
    if (!start->generation)
        return;
    helper->steps = 0;
    helper->credit = 0;
    size_t yielded_cells = 0;
    for (const struct cell *next = cells;;) {
        struct error ignored;
        start->yields = false;
        helper->resume = NULL;
        machine_feed(helper, helper->plans, next, (size_t)(start->records_end - next));
        int status = machine_run(helper, &start->events, &ignored);
        bool is_undone = status < 0 || start->yields || helper->resume->opcode != OP_END;
        if (is_undone)
            take_back_record(start);
        struct yielded *yielded = &start->yielded[start->yielded_count++];
        next = helper->next_record;
        *yielded = (struct yielded){is_undone ? helper->record : next, start->records_end,
                                    start->events.length, start->postponed_count};
        yielded_cells += (size_t)(next - yielded->first);
        bool is_futile =
            start->yielded_count > FREE_YIELDS && yielded_cells > (size_t)(next - cells) / YIELDED_SHARE;
        if (!is_undone || is_futile || machine_steps_left(helper) < 0 || next == start->records_end ||
            ARRAY_RESERVE(start->yielded, start->yielded_capacity, start->yielded_count + 1))
            return;
        start->yielded[start->yielded_count - 1].end = next;
    }
}

/* The helper's work between two yields. */
static int take_work(struct head_start *start, struct machine *machine, const struct yielded *from,
                     const struct yielded *to)
{
    for (size_t i = from->postponed; i < to->postponed; i++) {
        const struct postponed *postponed = &start->postponed[i];
        machine->record = postponed->record;
        machine->position.number = machine->position_base + postponed->record->integer;
        if (machine_catch_up(machine, postponed->instruction, &postponed->value))
            return -1;
    }
    if (to->events == from->events)
        return 0;
    if (machine->batch->length == 0 && from->events == 0 && to->events == start->events.length) {
        batch_swap(machine->batch, &start->events);
        return 0;
    }
    return batch_append(machine->batch, start->events.bytes + from->events, to->events - from->events)
               ? fail_memory(machine->error)
               : 0;
}

static void judge_work(struct speculation *speculation, const struct head_start *start)
{
    const struct machine *helper = start->helper;
    const struct yielded *last = &start->yielded[start->yielded_count - 1];
    if (last->end - last->first > (start->records_end - start->next_record) / 2)
        pause_helpers(speculation);
    else
        speculation->pause /= 2;
    machine_take_credit(speculation->leader, helper);
}

int head_start_feed(struct head_start *start, struct machine *machine, const struct record_plan *plans)
{
    static const struct yielded none;
    const struct cell *first = start->next_record, *end = start->records_end;
    if (first == end)
        return 0;
    machine_feed(machine, plans, NULL, 0);
    if (start->generation && start->generation == machine->speculation->generation) {
        const struct yielded *to = &start->yielded[start->next_yielded++];
        const struct yielded *from = to == start->yielded ? &none : to - 1;
        if (to == start->yielded)
            judge_work(machine->speculation, start);
        /* In order, the batch would be handed on within this work, and it is to end at the same place. */
        if (machine->batch->length + to->events - from->events < machine->batch_limit) {
            if (take_work(start, machine, from, to))
                return -1;
            first = to->first;
            end = to->end;
        }
    }
    start->next_record = end;
    machine_feed(machine, plans, first, (size_t)(end - first));
    return 1;
}

void head_start_release(struct head_start *start)
{
    machine_destroy(start->helper);
    batch_release(&start->events);
    free(start->postponed);
    free(start->yielded);
}
