/* The machine's life, its budgets and its errors. The instructions are in execute.c. */
#include "tdl/machine/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "tdl/machine/deferred.h"
#include "tdl/machine/explain.h"
#include "tdl/meanings.h"
#include "tdl/sources/structured/kinds.h"

/* A fuzzer would spend all its time in endless loops. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { STEP_LIMIT = 200000 };
#else
enum { STEP_LIMIT = 200000000 };
#endif

enum { TABLE_MEMORY = 512 << 20 };

/* With NULL tables it makes its own. */
static struct machine *create_machine(const struct program *program, struct definitions *definitions,
                                      struct run *run, struct dictionary *tables)
{
    struct machine *machine = malloc(sizeof *machine);
    if (!machine)
        return NULL;
    *machine = (struct machine){.program = program,
                                .run = run,
                                .definitions = definitions,
                                .batch_limit = BATCH_TARGET_SIZE,
                                .steps = STEP_LIMIT};
    machine->budget.limit = run->memory > TABLE_MEMORY ? run->memory : TABLE_MEMORY;
    machine->budget.is_shipped = program->description->script->shipped;
    machine->open_states.budget.run = run;
    machine->registers = arena_allocate(&machine->arena, program->register_count * sizeof(struct cell));
    machine->texts = arena_allocate(&machine->arena, program->register_count * sizeof(struct buffer));
    machine->tables =
        tables ? tables : arena_allocate(&machine->arena, (program->table_count + 1) * sizeof *tables);
    machine->scratch_start = scratch_room(&machine->scratch, 1);
    if (!machine->registers || !machine->texts || !machine->tables || !machine->scratch_start ||
        !machine_link(machine)) {
        machine->tables = NULL;
        machine_destroy(machine);
        return NULL;
    }
    memcpy(machine->registers, program->registers, program->register_count * sizeof(struct cell));
    return machine;
}

struct machine *machine_create(const struct program *program, struct definitions *definitions,
                               struct run *run, struct error *error)
{
    struct machine *machine = create_machine(program, definitions, run, NULL);
    if (!machine)
        fail_memory(error);
    return machine;
}

struct machine *machine_create_helper(const struct machine *leader)
{
    struct machine *helper =
        create_machine(leader->program, leader->definitions, leader->run, leader->tables);
    if (helper)
        helper->leader = leader;
    return helper;
}

struct machine *machine_create_fork(const struct machine *leader, struct run *run)
{
    struct machine *fork = create_machine(leader->program, leader->definitions, run, NULL);
    if (fork)
        fork->leader = leader;
    return fork;
}

static void forget_process(struct machine *machine)
{
    const struct program *program = machine->program;
    for (uint32_t i = 0; i < program->table_count; i++)
        if (program->is_per_process[store_of_table(program, i)])
            dictionary_release(&machine->tables[i], &machine->budget);
    machine->row_channels.table = NULL;
    pending_forget_totals(&machine->pending, &machine->budget);
    open_states_release(&machine->open_states);
    machine->open_states.budget.run = machine->run;
}

void machine_start_process(struct machine *machine)
{
    if (!machine->program->is_per_process)
        return;
    forget_process(machine);
    machine_start(machine, machine->program->on_process);
}

void machine_release_tables(struct machine *machine)
{
    bool were_large = machine->budget.used > TABLE_MEMORY / 16;
    for (uint32_t i = 0; machine->tables && i < machine->program->table_count; i++)
        dictionary_release(&machine->tables[i], &machine->budget);
    objects_release_indexes(&machine->objects, &machine->budget);
    open_states_release(&machine->open_states);
    deferred_destroy(machine->deferred);
    machine->deferred = NULL;
#ifdef __GLIBC__
    /* It would keep the keys' small blocks, which are of no use to large arrays. */
    if (were_large)
        malloc_trim(0);
#else
    (void)were_large;
#endif
}

void machine_destroy(struct machine *machine)
{
    if (!machine)
        return;
    for (uint32_t i = 0; machine->texts && i < machine->program->register_count; i++)
        buffer_release(&machine->texts[i]);
    if (machine->leader) {
        if (machine->tables != machine->leader->tables)
            forget_process(machine);
        machine->tables = NULL;
        machine->objects = (struct objects){0};
    }
    machine_release_tables(machine);
    dictionary_release(&machine->clocks, &machine->budget);
    dictionary_release(&machine->phrases, &machine->budget);
    objects_release(&machine->objects);
    pending_release(&machine->pending, &machine->budget);
    meanings_destroy(machine->meanings);
    matcher_destroy(machine->matcher);
    json_cache_destroy(machine->json);
    scratch_release(&machine->scratch);
    arena_release(&machine->arena);
    free(machine);
}

void machine_start(struct machine *machine, uint32_t entry)
{
    machine->resume = machine->code + entry;
    machine->recovery = NULL;
    machine->credit += STEPS_A_RECORD;
    scratch_rewind(&machine->scratch, 0);
    pending_clear(&machine->pending);
}

void machine_feed(struct machine *machine, const struct record_plan *plans, const struct cell *cells,
                  size_t count)
{
    machine->plans = plans;
    machine->record = NULL;
    machine->next_record = cells;
    machine->records_end = count ? cells + count : cells;
    machine->recovery = machine->code;
}

int machine_refuse(struct machine *machine, const char *format, ...)
{
    char cause[sizeof machine->error->text / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    machine->malformed = true;
    return fail(machine->error, "%s", cause);
}

void machine_print_position(const struct machine *machine, char text[POSITION_ROOM])
{
    const struct position *position = &machine->position;
    const struct cell *cell = position->path;
    if (!cell && position->structure && machine->record)
        cell = machine->record + machine->plans[machine->record->length].cell_count;
    struct text path = cell ? text_of_cell(cell) : text_of("");
    if (position->structure && position->number < 0)
        (void)snprintf(text, POSITION_ROOM, "%s%s%.*s", position->file, path.length ? ": " : "",
                       TEXT_ARGUMENTS(path));
    else if (position->structure && position->structure->unit)
        (void)snprintf(text, POSITION_ROOM, "%s: %.*s%s%s %" PRId64, position->file, TEXT_ARGUMENTS(path),
                       path.length ? ", " : "", position->structure->unit, position->number);
    else
        (void)snprintf(text, POSITION_ROOM,
                       position->in_bytes ? "%s: byte %" PRId64 "%s%.*s" : "%s:%" PRId64 "%s%.*s",
                       position->file, position->number, path.length ? ": " : "", TEXT_ARGUMENTS(path));
}

int machine_reject(struct machine *machine, const struct place *described)
{
    return machine_reject_damage(machine, described, machine->position.in_bytes && !machine->recovery);
}

int machine_reject_damage(struct machine *machine, const struct place *described, bool loses_rest)
{
    struct error *error = machine->error;
    char position[POSITION_ROOM];
    size_t length = strlen(error->text);
    if (described)
        (void)snprintf(error->text + length, sizeof error->text - length, " (%s:%u)", described->script->name,
                       described->line);
    if (machine->position.file) {
        machine_print_position(machine, position);
        fail_at(error, "%s", position);
    } else if (machine->trace_name) {
        fail_at(error, "%s", machine->trace_name);
    }
    bool skips = machine->malformed && machine->run->keep_going && machine->position.file;
    machine->malformed = false;
    if (!skips)
        return -1;
    report_count(machine->run->report, FINDING_REPAIRED,
                 loses_rest ? "files are damaged, and are read only up to the damage"
                            : "malformed records are skipped",
                 1, "%s", error->text);
    if (machine->explanation)
        explain_rejection(machine);
    return 0;
}

static bool is_latest(const struct repeats *repeats, enum finding_level level, struct text what)
{
    return repeats->level == level && text_equals(what, (struct text){repeats->what, repeats->length});
}

bool machine_count_repeat(struct machine *machine, enum finding_level level, struct text what)
{
    if (machine->repeats.reported < FINDING_PLACES || !is_latest(&machine->repeats, level, what))
        return false;
    machine->repeats.unreported++;
    return true;
}

void machine_report_repeats(struct machine *machine)
{
    struct repeats *repeats = &machine->repeats;
    if (repeats->unreported)
        report_count(machine->run->report, repeats->level, repeats->what, repeats->unreported, NULL);
    repeats->unreported = 0;
}

void machine_count(struct machine *machine, enum finding_level level, const char *what, uint64_t count)
{
    char position[POSITION_ROOM];
    if (machine->head_start) {
        head_start_yield(machine->head_start);
        return;
    }
    if (!machine->position.file) {
        report_count(machine->run->report, level, what, count, NULL);
        return;
    }
    struct repeats *repeats = &machine->repeats;
    struct text phrase = text_of(what);
    if (phrase.length <= PHRASE_LIMIT) {
        if (!is_latest(repeats, level, phrase)) {
            machine_report_repeats(machine);
            *repeats = (struct repeats){.level = level, .length = phrase.length};
            memcpy(repeats->what, phrase.bytes, phrase.length);
        }
        repeats->reported++;
    }
    machine_print_position(machine, position);
    report_count(machine->run->report, level, what, count, "%s", position);
}

int machine_refuel(struct machine *machine)
{
    machine->steps += machine->credit < STEP_LIMIT ? (int64_t)machine->credit : STEP_LIMIT;
    machine->credit = 0;
    if (machine->steps >= 0)
        return 0;
    return fail(machine->error, "the description takes too many steps for its input; a loop may never end");
}

int machine_calculate(struct machine *machine, enum operation operation, const struct cell *a,
                      const struct cell *b, struct cell *result)
{
    machine->malformed =
        arithmetic_apply(operation, a, b, &machine->program->clock, result, machine->error) != 0;
    return machine->malformed ? -1 : 0;
}

void *machine_allocate(struct machine *machine, size_t size)
{
    void *bytes = scratch_take(&machine->scratch, size);
    if (!bytes)
        fail(machine->error, "one record needs more memory than there is, or than %d MB",
             SCRATCH_LIMIT >> 20);
    machine->steps -= bytes ? (int64_t)(size / 16) : 0;
    return bytes;
}

int machine_copy_text(struct machine *machine, struct text text, struct cell *copy)
{
    char *bytes = machine_allocate(machine, text.length);
    if (!bytes)
        return -1;
    *copy = cell_text((struct text){memcpy(bytes, text.bytes, text.length), text.length});
    return 0;
}

int machine_print(struct machine *machine, const struct cell *value, struct cell *text)
{
    char room[2 * NUMBER_ROOM];
    if (value->kind >= CELL_CONTAINER)
        *text = cell_text(text_of(objects_name(machine->definitions, value)));
    else if (value->kind == CELL_TEXT)
        *text = *value;
    else
        return machine_copy_text(machine, cell_print(value, room), text);
    return 0;
}

int machine_match(struct machine *machine, const struct pattern *pattern, struct text subject, size_t start)
{
    if (!machine->matcher)
        machine->matcher = matcher_create();
    if (!machine->matcher)
        return fail_memory(machine->error);
    int found = pattern_match(pattern, machine->matcher, subject, start, machine->error);
    return found < 0 || machine_spend(machine, (int64_t)matcher_take_effort(machine->matcher)) ? -1 : found;
}
