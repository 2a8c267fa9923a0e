/* Joins the halves of links whose key names a cause, which may have any number of effects. */
#ifndef STAGES_CORRELATE_H
#define STAGES_CORRELATE_H

#include "model/source.h"

enum correlation_kind {
    CORRELATION_NONE,
    CORRELATION_CAUSES,
    CORRELATION_CHAINS, /* a send is used once, and never by an earlier receive */
};

/* How the halves of a link channel are joined here. Asked once the input has ended. */
typedef enum correlation_kind correlation_question(void *context, uint32_t channel);

/* Each receive makes a message with the latest send of its key, or else with the first one to come. Halves
 * without a partner are dropped, as a routine loss. `input` is in order of time, and the result is not. */
struct source *correlate_links(struct source *input, correlation_question *question, void *context,
                               struct error *error);

#endif
