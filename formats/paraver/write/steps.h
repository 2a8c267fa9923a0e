/* Writes the entries and exits of states that do not come from Paraver, with the events that Extrae has
 * there. */
#ifndef FORMATS_PARAVER_WRITE_STEPS_H
#define FORMATS_PARAVER_WRITE_STEPS_H

#include "formats/paraver/write/states.h"

struct row_steps {
    uint32_t regions; /* the track of its call stack, or 0 */
    uint32_t open_gpu_calls;
};

struct step_writer {
    struct state_writer *states;
    struct row_steps *rows;
};

/* Borrows `states`. Release the writer even after a failure. */
MUST_CHECK int steps_init(struct step_writer *writer, struct state_writer *states);
void steps_release(struct step_writer *writer);

/* For a push or a pop on the builder's row, after activities_apply. */
MUST_CHECK int steps_write(struct step_writer *writer, const struct event *event);

#endif
