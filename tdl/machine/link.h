/* A program's instructions, bound to the registers and tables of one machine. */
#ifndef TDL_MACHINE_LINK_H
#define TDL_MACHINE_LINK_H

#include "tdl/program.h"

struct machine;

/* As the instruction of the same number. */
struct op {
    uint8_t opcode;
    bool shares_text;
    uint16_t detail;
    uint32_t store; /* that it changes, or NO_STORE */
    struct cell *a, *b, *c, *d;
    const struct op *target;
    const void *plan; /* for OP_EMIT, a linked_event */
    struct dictionary *table;
};

struct linked_event {
    int (*emit)(struct machine *machine, const struct linked_event *linked);
    struct event_plan plan;
    const struct cell *clauses[CLAUSE_COUNT], *keys[KEY_LIMIT];
};

/* What outlasts a record lies in stores: the definitions, each global variable, whose number is its
 * register's, and each table. */
enum { STORE_OF_DEFINITIONS = NO_REGISTER };
#define NO_STORE UINT32_MAX

static inline uint32_t store_of_table(const struct program *program, size_t table)
{
    return program->register_count + (uint32_t)table;
}

/* Sets the machine's code. False if memory runs out. */
bool machine_link(struct machine *machine);

#endif
