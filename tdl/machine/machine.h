/* Runs a program over records, and turns them into events and definitions. */
#ifndef TDL_MACHINE_MACHINE_H
#define TDL_MACHINE_MACHINE_H

#include "model/batch.h"
#include "model/open_states.h"
#include "tdl/machine/emit.h"
#include "tdl/machine/objects.h"
#include "tdl/machine/speculation.h"
#include "tdl/program.h"
#include "tdl/settings.h"
#include "tdl/values/dictionary.h"

/* Where the current record lies in the trace. */
struct position {
    const char *file; /* NULL outside any record */
    int64_t number;   /* a line, a record or a byte */
    bool in_bytes;
    const struct structure_kind *structure;
    const struct cell *path; /* in a structured source, if it is not the current record's */
};

enum { PHRASE_LIMIT = 400 };

/* The latest finding. Once the report has its places, a repeat needs neither a place nor the lock. */
struct repeats {
    enum finding_level level;
    char what[PHRASE_LIMIT + 1];
    size_t length;
    uint64_t reported, unreported;
};

enum { REMEMBERED_ROWS = 32 };

/* The counters that `attach ... for` found for the rows of the last list, since the next has much the same.
 */
struct row_channels {
    const struct dictionary *table;
    uint64_t changes;
    struct row_channel {
        int64_t key;
        uint32_t counter; /* 0 if the key has none */
        bool is_known;
    } rows[REMEMBERED_ROWS];
};

struct machine {
    const struct program *program;
    struct op *code;
    struct cell *registers;
    struct buffer *texts; /* by register: what a variable holds */
    struct dictionary *tables;
    struct dictionary_budget budget;
    struct scratch scratch; /* computed text and lists, for one record */
    const char *scratch_start;
    struct arena arena;

    struct run *run;
    struct definitions *definitions;
    struct batch *batch;
    size_t batch_limit;  /* at which it is handed on */
    size_t record_start; /* in the batch */
    struct error *error;

    /* What is left to do: an instruction, and then records in the form of a record_block. */
    const struct op *resume;
    const struct cell *next_record, *records_end, *record;
    const struct record_plan *plans;
    uint64_t *unhandled; /* for each plan, the records that met no rule */
    int64_t position_base;
    struct position position;

    /* Input earns steps, so that no description can run for ever. */
    int64_t steps;
    uint64_t credit;
    bool malformed;            /* the current failure is the record's fault */
    const struct op *recovery; /* where --keep-going resumes */
    const struct call *call;

    struct objects objects;
    struct meanings *meanings;
    bool gives_meanings; /* it is their machine, and does not ask for them itself */
    struct pending pending;
    struct open_states open_states;
    struct dictionary clocks;  /* of relative and wrapping times */
    struct dictionary phrases; /* of what the description has reported */
    struct repeats repeats;
    bool noted_disorder; /* of wrapping times */
    struct deferred *deferred;
    bool replaying;
    const char *emptiness; /* the likely cause, if the trace turns out to be empty */
    bool unterminated;     /* the last text that was read to its end lacks a final line end */

    /* The reader sets these. */
    struct settings settings;
    const char *trace_name; /* for errors outside any record */
    const char *path;       /* of the current file */
    int zone;
    struct layouts *layouts;
    struct byte_reader *bytes;
    struct buffer *explanation;

    struct speculation *speculation; /* while helpers may run */
    /* Only in a helper or a fork. Any failure there just leaves the work to the leader. */
    const struct machine *leader;
    struct head_start *head_start; /* only in a helper */

    struct row_channels row_channels;
    struct matcher *matcher;
    struct json_cache *json;
};

enum { STEPS_A_RECORD = 20000, STEPS_A_BYTE = 500 };

struct machine *machine_create(const struct program *program, struct definitions *definitions,
                               struct run *run, struct error *error);
/* It has registers of its own, and borrows the leader's tables and definitions. */
struct machine *machine_create_helper(const struct machine *leader);
/* The same, but it has room for tables too; see fork.h. */
struct machine *machine_create_fork(const struct machine *leader, struct run *run);
/* Once nothing more will run, so that later stages can have the memory. */
void machine_release_tables(struct machine *machine);
void machine_destroy(struct machine *machine);

void machine_start(struct machine *machine, uint32_t entry);
/* Starts afresh with all that is `per process`, if anything is. Records may be fed next. */
void machine_start_process(struct machine *machine);
/* The cells last until machine_run has given 1. */
void machine_feed(struct machine *machine, const struct record_plan *plans, const struct cell *cells,
                  size_t count);
/* Gives 1 when all that was started or fed is done, 0 when the batch must be handed on first, or -1. */
MUST_CHECK int machine_run(struct machine *machine, struct batch *batch, struct error *error);
/* Does what a helper left of the instruction with that number, whose operand b was `value`. */
MUST_CHECK int machine_catch_up(struct machine *machine, uint32_t instruction, const struct cell *value);

/* Helpers read the stores, so these come before every change. The second fails in a helper. */
static inline void machine_will_change(struct machine *machine, uint32_t store)
{
    if (UNLIKELY(machine->speculation) && store != NO_STORE)
        speculation_note_change(machine->speculation, store);
}

MUST_CHECK static inline int machine_will_define(struct machine *machine)
{
    machine_will_change(machine, STORE_OF_DEFINITIONS);
    return machine->leader ? -1 : 0;
}

/* Fails because of the current record. */
int machine_refuse(struct machine *machine, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds the places to the current error. Gives 0 if --keep-going lets the record be skipped. */
MUST_CHECK int machine_reject(struct machine *machine, const struct place *described);
/* The same, where the source knows whether more than one record is lost. */
MUST_CHECK int machine_reject_damage(struct machine *machine, const struct place *described, bool loses_rest);
void machine_count(struct machine *machine, enum finding_level level, const char *what, uint64_t count);
/* Counts one more of the latest finding, if this is it and that is all that is left to do. */
bool machine_count_repeat(struct machine *machine, enum finding_level level, struct text what);
void machine_report_repeats(struct machine *machine);

enum { POSITION_ROOM = 1024 };
void machine_print_position(const struct machine *machine, char text[POSITION_ROOM]);

static inline int64_t machine_steps_left(const struct machine *machine)
{
    return machine->steps + (int64_t)machine->credit;
}

/* What a helper or a fork has earned and not spent is the leader's. */
static inline void machine_take_credit(struct machine *leader, const struct machine *other)
{
    int64_t left = machine_steps_left(other);
    leader->credit += left > 0 ? (uint64_t)left : 0;
}

MUST_CHECK int machine_refuel(struct machine *machine);

MUST_CHECK static inline int machine_spend(struct machine *machine, int64_t steps)
{
    machine->steps -= steps;
    return LIKELY(machine->steps >= 0) ? 0 : machine_refuel(machine);
}

/* As arithmetic_apply, but a failure is the record's fault. */
MUST_CHECK int machine_calculate(struct machine *machine, enum operation operation, const struct cell *a,
                                 const struct cell *b, struct cell *result);
/* From the scratch; NULL after an error. */
void *machine_allocate(struct machine *machine, size_t size);
MUST_CHECK int machine_copy_text(struct machine *machine, struct text text, struct cell *copy);
/* Any single value as text; a handle gives its name or label. */
MUST_CHECK int machine_print(struct machine *machine, const struct cell *value, struct cell *text);
MUST_CHECK int machine_match(struct machine *machine, const struct pattern *pattern, struct text subject,
                             size_t start);

/* The index of a cell's text among `words`, or `count`. */
static inline unsigned cell_word(const struct cell *cell, const char *const *words, unsigned count)
{
    unsigned index = cell->kind == CELL_TEXT ? 0 : count;
    while (index < count && !text_is(text_of_cell(cell), words[index]))
        index++;
    return index;
}

/* Text in a variable or a table may change while a register still holds it, so registers get a copy. */
MUST_CHECK static ALWAYS_INLINE int machine_borrow(struct machine *machine, struct cell *to,
                                                   const struct cell *from)
{
    if (UNLIKELY(from->kind == CELL_TEXT))
        return machine_copy_text(machine, text_of_cell(from), to);
    cell_copy(to, from);
    return 0;
}

void json_cache_destroy(struct json_cache *cache);

#endif
