/* Gives the machine the records of one file. */
#ifndef TDL_SOURCES_FEED_H
#define TDL_SOURCES_FEED_H

#include "io/input.h"
#include "model/source.h"
#include "tdl/machine/machine.h"
#include "tdl/sources/files.h"

enum feed_status { FEED_FAILED = -1, FEED_ENDED, FEED_GAVE, FEED_WOULD_WAIT };

struct feed {
    /* Call it when the machine is idle, and run the machine after FEED_GAVE. Errors go to machine->error. */
    enum feed_status (*next)(struct feed *feed, bool may_wait);
    void (*destroy)(struct feed *feed);
    struct machine *machine;
    const struct source_plan *source;
    /* For a structured source, while the machine is at an earlier file: gets on with what needs no rules. */
    void (*start_early)(struct feed *feed);
    uint64_t repeated; /* so many bytes of the next events were handed on before, and must be dropped */
};

/* These borrow the input. */
struct feed *text_feed_create(struct machine *machine, const struct source_plan *source, struct input *input);
struct feed *binary_feed_create(struct machine *machine, const struct source_plan *source,
                                struct input *input);
struct feed *structured_feed_create(struct machine *machine, const struct source_plan *source,
                                    struct input *input, const struct file_list *files, bool is_example,
                                    const struct mixing *mixing);
struct feed *library_feed_create(struct machine *machine, const struct source_plan *source,
                                 const struct record_request *request, struct mixing *mixing);

/* A zeroed struct of `size` that starts with `feed`. */
void *feed_allocate(size_t size, struct feed feed);

#endif
