/* Sends and receives that wait for their partner, first in, first out for each channel and key. */
#ifndef STAGES_HALVES_H
#define STAGES_HALVES_H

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

struct halves;

struct halves *halves_create(struct run *run, size_t memory, struct error *error);
void halves_destroy(struct halves *halves);

/* Gives 1 and the pair if a partner is at hand, otherwise 0, or -1. When too many halves wait, they
 * go to disk, and later ones with their keys follow. */
MUST_CHECK int halves_offer(struct halves *halves, const struct half *half, struct pair *pair,
                            struct error *error);
/* After the last offer, the pairs among those on disk. Gives 1 for each, then 0, or -1. */
MUST_CHECK int halves_next_late_pair(struct halves *halves, struct pair *pair, struct error *error);

#endif
