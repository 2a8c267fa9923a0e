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

/* Sets the machine's code. False if memory runs out. */
bool machine_link(struct machine *machine);

#endif
