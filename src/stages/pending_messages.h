/* Sends and receives that wait for their partner, first in, first out for each channel and key. */
#ifndef STAGES_PENDING_MESSAGES_H
#define STAGES_PENDING_MESSAGES_H

#include "base/run.h"

struct half {
    uint64_t key[2];
    uint64_t address; /* for the caller to find it by */
    uint32_t channel;
    bool is_send;
};

struct pair {
    uint64_t send, receive; /* addresses */
};

struct pending_messages;

struct pending_messages *pending_messages_create(struct run *run, size_t memory, struct error *error);
void pending_messages_destroy(struct pending_messages *pending);

/* Gives 1 and the pair if a partner is at hand, otherwise 0, or -1. When too many halves wait, they
 * go to disk, and later ones with their keys follow. */
MUST_CHECK int pending_messages_offer(struct pending_messages *pending, const struct half *half,
                                      struct pair *pair, struct error *error);
/* After the last offer, the pairs among those on disk. Gives 1 for each, then 0, or -1. */
MUST_CHECK int pending_messages_next_late_pair(struct pending_messages *pending, struct pair *pair,
                                               struct error *error);

#endif
