/* Describes what the machine does, in lines that are safe for a terminal, in machine->explanation. */
#ifndef TDL_MACHINE_EXPLAIN_H
#define TDL_MACHINE_EXPLAIN_H

#include "tdl/machine/machine.h"

void explain_record(struct machine *machine, const struct explanation_plan *record);
void explain_event(struct machine *machine, const struct event *event);
void explain_remark(struct machine *machine, const char *statement, struct text phrase);
/* Writes the current error. */
void explain_rejection(struct machine *machine);

#endif
