/* Stages trust the model, so events from outside are checked against it. Checked builds check all. */
#ifndef MODEL_VERIFY_H
#define MODEL_VERIFY_H

#include "model/open_states.h"
#include "model/source.h"

struct verifier {
    const struct definitions *definitions; /* or NULL, to check the traits alone */
    unsigned traits;                       /* that the stream claims */
    int64_t latest;                        /* starts at INT64_MIN */
    struct open_states open_states;
};

/* Gives the first event from `event` on that is wrong, with the cause in `error`, or NULL. */
struct event *verify_events(struct verifier *verifier, const struct batch *batch, struct event *event,
                            struct error *error);
MUST_CHECK int verify_end(const struct verifier *verifier, struct error *error);
void verifier_release(struct verifier *verifier);

#endif
