/* Which stores an instruction touches. */
#ifndef TDL_MACHINE_STORES_H
#define TDL_MACHINE_STORES_H

#include "tdl/program.h"

/* A variable or a table, or NO_STORE. */
uint32_t store_changed_by(const struct program *program, const struct instruction *at);

/* Whether it reads or changes one whose mark is not 0. The definitions have none. */
bool stores_are_used(const struct program *program, const struct instruction *at, const uint64_t *marks);

#endif
