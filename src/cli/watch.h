/* A thread that shows progress on a terminal, and removes temporary files at an interrupt. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "base/run.h"

/* Call it before any other thread starts, since it blocks signals for all. */
MUST_CHECK int watch_start(struct run *run, bool progress, struct error *error);
void watch_stop(void);

/* Erases the progress line for good. Call it before printing results or messages. */
void watch_end_progress(void);

/* For a server. From the first call on, an interrupt no longer ends the process but makes this
 * give true. Waits for at most `milliseconds`. */
bool watch_wait_for_interrupt(unsigned milliseconds);

#endif
