/* A machine that runs the rules of later processes of an archive while the leader stands still.
 *
 * It has its own copy of all that is `per process`. Of the rest it reads only what no process can change, and
 * it defines nothing: it fails where it would have to. So up to there, its events are those that the leader
 * would give. */
#ifndef TDL_MACHINE_FORK_H
#define TDL_MACHINE_FORK_H

#include "tdl/machine/machine.h"

/* The instructions of the processes' records are those from `first` to the program's on_begin. False if they
 * may change what a fork would take from the definitions. */
bool fork_is_possible(const struct program *program, uint32_t first);

/* `run` is its own, and has one thread. NULL when memory runs out. */
struct machine *fork_create(const struct machine *leader, uint32_t first, struct run *run);

/* Before it runs, whenever the leader has. */
void fork_catch_up(struct machine *fork);

#endif
