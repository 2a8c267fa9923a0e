/* A trace made by hand, for the tests of stages and writers. Any failure ends the test. */
#ifndef TESTS_UNIT_SKETCH_H
#define TESTS_UNIT_SKETCH_H

#include "base/buffer.h"
#include "model/source.h"
#include "tests/unit/harness.h"

struct sketch {
    struct run run;
    struct definitions *definitions;
    struct batch events;
    size_t events_per_batch; /* of its sources */
    struct error error;
    struct buffer story;
};

void sketch_init(struct sketch *sketch);
void sketch_use_threads(struct sketch *sketch, unsigned threads);
void sketch_release(struct sketch *sketch);

uint32_t sketch_container(struct sketch *sketch, const char *name, uint32_t parent, enum role role);
/* A state channel gets priority 1. */
uint32_t sketch_channel(struct sketch *sketch, const char *name, enum channel_kind kind);
/* Finds or defines. */
uint32_t sketch_value(struct sketch *sketch, uint32_t channel, const char *label);

/* These give the event, which lasts until the next is added. A pop without a label ends the top. */
struct event *sketch_event(struct sketch *sketch, enum event_kind kind, int64_t time, uint32_t container,
                           uint32_t channel, const char *label);
struct event *sketch_interval(struct sketch *sketch, int64_t begin, int64_t end, uint32_t container,
                              uint32_t channel, const char *label);
struct event *sketch_half(struct sketch *sketch, enum event_kind kind, int64_t time, uint32_t container,
                          uint32_t channel, uint64_t key);
struct event *sketch_attach(struct sketch *sketch, struct event *event, struct field field);

/* Gives the events so far, as they were added. */
struct source *sketch_source(struct sketch *sketch);
/* Appends all that `source` gives to `all`, and destroys it. */
void sketch_drain(struct sketch *sketch, struct source *source, struct batch *all);
/* The same in words, such as "1 a push f; 2 a pop f; ". An event that continues has a "~". */
const char *sketch_tell(struct sketch *sketch, struct source *source);
/* The count of the findings whose phrase holds `part`. */
uint64_t sketch_findings(const struct sketch *sketch, const char *part);

#endif
