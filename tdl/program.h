/* A compiled description: instructions over one array of registers.
 *
 * Procedures and binary records are compiled into each place that uses them, so there is no call
 * stack, every register has one purpose, and the machine can pause between any two instructions. */
#ifndef TDL_PROGRAM_H
#define TDL_PROGRAM_H

#include "base/report.h"
#include "tdl/syntax/tree.h"
#include "tdl/values/pattern.h"

/* Registers are a, b, c and d. A result goes to a. */
enum opcode {
    /* The machine may pause before these two. */
    OP_END,
    OP_LOOP, /* jumps back, and pays for the steps of one turn */
    OP_JUMP,
    OP_JUMP_IF,         /* a is true */
    OP_JUMP_UNLESS,     /* a is true */
    OP_JUMP_IF_PRESENT, /* a */
    OP_JUMP_IF_MISSING, /* a */
    OP_JUMP_IF_RELATED, /* a to b, by one of the relations in `detail` */
    OP_SWITCH,          /* to where table `detail` sends a, or else to the target */
    OP_MOVE,            /* from b */
    OP_LOAD,            /* a copy of the variable b, whose text may change */
    OP_STORE,           /* b in variable a */
    OP_UPDATE, /* variable a by b as `detail` says, and jumps; if that is not simple, the next code does it */
    OP_CLEAR,  /* the plan's spans of registers */
    OP_ARITHMETIC,    /* b and c, by operation `detail` */
    OP_CHECK_TEXT,    /* counts a and b if they are numbers in text, and misused as `detail` says */
    OP_LOOKUP_1,      /* key b in table `detail`, and jumps if it is there */
    OP_LOOKUP_2,      /* keys b and c */
    OP_LOOKUP_3,      /* keys b, c and d */
    OP_PUT_1,         /* c under key b in table `detail`; the plan is the call that does it in any case */
    OP_FIELD,         /* number `detail` of the row in b */
    OP_FIRST_ROW,     /* as OP_NEXT_ROW from the start, but jumps if there is none */
    OP_NEXT_ROW,      /* of list b, counted in c, to `detail` registers from a; jumps back if there is one */
    OP_APPEND,        /* b to list a */
    OP_MARK,          /* the scratch memory */
    OP_REWIND,        /* the scratch memory to a */
    OP_CALL,          /* the plan's function; with `detail`, not if b is missing */
    OP_ATTACH,        /* b on channel a; with `detail`, as a change */
    OP_EMIT,          /* the plan's event */
    OP_READ_INTEGER,  /* as the plan's field */
    OP_JUMP_IF_BYTES, /* are in view, outside any `within`; if not, the next code looks further */
    OP_SIMPLE_TIME,   /* turns integer a into a time by factor b, and jumps, if it is from 0 up to c */
    OP_OFFSET,        /* of a binary record that begins */
    OP_RULES,         /* of the binary record at offset a begin, and end at the target */
    OP_LAYOUT,        /* the rules have ended */
    /* These stand in for others in the code of a helper; see speculation.h. */
    OP_YIELD,
    OP_POSTPONE, /* the original with the value of b, and jumps */
};

static inline bool opcode_has_table(unsigned opcode)
{
    return opcode == OP_SWITCH || (opcode >= OP_LOOKUP_1 && opcode <= OP_PUT_1);
}

enum update { UPDATE_ADD, UPDATE_SUBTRACT, UPDATE_MIN, UPDATE_MAX };

enum text_use { TEXT_ADDED, TEXT_ORDERED, TEXT_EQUATED };

/* For `attach ... for`, OP_FIRST_ROW and OP_NEXT_ROW have the attached column in d, and the loop starts with
 * the lookup of the channel. Readings of counters are then taken without running the loop. */
struct instruction {
    uint8_t opcode;
    bool shares_text; /* a lookup's table cannot change before the record ends, so text needs no copy */
    uint16_t detail;
    uint32_t a, b, c, d;
    uint32_t target;
    const void *plan;
};

/* Always missing, and so what an absent operand reads. */
enum { NO_REGISTER = 0 };

/* What a value may be, as far as the compiler knows: a bit for each kind of cell. */
enum {
    TYPE_INTEGER = 1 << CELL_INTEGER,
    TYPE_DECIMAL = 1 << CELL_DECIMAL,
    TYPE_TEXT = 1 << CELL_TEXT,
    TYPE_LIST = 1 << CELL_LIST,
    TYPE_TIME = 1 << CELL_TIME,
    TYPE_CONTAINER = 1 << CELL_CONTAINER,
    TYPE_CHANNEL = 1 << CELL_CHANNEL,
    TYPE_VALUE = 1 << CELL_VALUE,
    TYPE_COMMUNICATOR = 1 << CELL_COMMUNICATOR,
    /* A table's row. It travels as text: its cells, and then the bytes of those that are text. */
    TYPE_ROW = 1 << CELL_KIND_COUNT,
    TYPE_NUMBER = TYPE_INTEGER | TYPE_DECIMAL,
    TYPE_QUANTITY = TYPE_NUMBER | TYPE_TIME,
    TYPE_HANDLE = TYPE_CONTAINER | TYPE_CHANNEL | TYPE_VALUE | TYPE_COMMUNICATOR,
    TYPE_ANY = TYPE_QUANTITY | TYPE_TEXT | TYPE_HANDLE, /* but a list or a row */
};

struct span {
    uint32_t first, count;
    struct span *next;
};

enum { ARGUMENT_LIMIT = 24, KEY_LIMIT = 8 };

struct argument {
    uint32_t source;
    uint16_t type;
    uint16_t kinds; /* a bit for each kind of cell that the function takes as it is */
    char letter;
};

struct call {
    const struct function *function;
    const void *detail;
    uint32_t count;      /* of the arguments that were given */
    uint32_t full_count; /* with those left out, which are missing */
    struct argument arguments[ARGUMENT_LIMIT];
};

struct event_plan {
    enum event_kind kind;
    unsigned flags;
    uint32_t clauses[CLAUSE_COUNT];
    uint32_t key_count, keys[KEY_LIMIT];
};

enum { NO_CELL = -1 };

/* How the text of one field becomes a cell. */
struct field_plan {
    const struct field_syntax *syntax;
    enum field_kind kind; /* a time that the machine must finish is read as a decimal */
    struct clock clock;
    int cell;
    size_t group; /* in the record's pattern */
    struct field_plan *children;
    size_t child_count, width; /* the cells of one repetition */
};

/* Every record has at least so many registers. */
enum { SHORT_RECORD = 6 };

struct record_plan {
    uint32_t entry, first_register, cell_count;
    bool has_rules;
    size_t *list_widths; /* for each cell */
    const char *name;
    const struct declaration *declaration; /* NULL for a library's */
    struct field_plan *fields;
    size_t field_count;
    struct pattern *pattern;
};

/* The fields of a record, for `tdl explain`. */
struct explanation_plan {
    const char *record;
    const char *name;
    uint32_t source;
    size_t width;
    const char *const *columns;
    struct explanation_plan *next;
};

struct source_plan {
    const struct declaration *declaration;
    const struct record_library *library;
    struct record_plan *records;
    size_t record_count;
    struct pattern *continuation;
    struct path_node *paths; /* of a structured source */
    uint32_t entry;          /* of a binary source */
    bool seeks;
};

struct owned_pattern {
    struct pattern *pattern;
    struct owned_pattern *next;
};

struct program {
    const struct description *description;
    struct instruction *instructions;
    struct place *places;   /* of each instruction */
    struct cell *registers; /* as they start out */
    bool *is_global;        /* for each register: it is a variable that outlasts a record */
    uint32_t instruction_count, register_count, table_count;

    uint32_t on_begin, on_file, on_end;
    uint32_t on_process;         /* resets the variables that are `per process` */
    bool *is_per_process;        /* for each store; NULL if none is */
    struct source_plan *sources; /* the main one is last */
    size_t source_count;
    struct clock clock;
    bool clock_assumed, counts_nanoseconds;
    bool notes_table_unit; /* the reader of a table says which unit is assumed, if its times need one */
    bool uses_lanes, correlates, tracks_stacks, explains;
    bool yields_to_mpi; /* the activity that it gives to an MPI call is only a default */

    struct warning *warnings;
    struct owned_pattern *patterns;
    struct arena arena;
};

/* What outlasts a record lies in stores: the definitions, each global variable, whose number is its
 * register's, and each table. */
enum { STORE_OF_DEFINITIONS = NO_REGISTER };
#define NO_STORE UINT32_MAX

static inline uint32_t store_of_table(const struct program *program, size_t table)
{
    return program->register_count + (uint32_t)table;
}

struct compile_options {
    const struct declaration *dialect;
    const char *time_unit;                         /* replaces an assumed one */
    const struct record_library *const *libraries; /* ends with NULL */
    bool explains;
};

/* The description outlives its program. */
struct program *program_compile(const struct description *description, const struct compile_options *options,
                                struct error *error);
void program_destroy(struct program *program);
void program_report_warnings(const struct program *program, struct report *report);

#endif
