/* Sends and receives that wait for their partner, first in, first out for each channel and key. */
#ifndef STAGES_PENDING_MESSAGES_H
#define STAGES_PENDING_MESSAGES_H

#include "spill/backlog.h"
#include "spill/sorter.h"

struct half {
    uint64_t key[2];
    uint64_t address; /* in the backlog */
    uint32_t channel;
    bool is_send;
};

struct pair {
    uint64_t send, receive; /* addresses */
};

/* The part of a half that pairing reads and changes. */
struct link_event {
    struct event event;
    struct link link;
};

/* Makes the send a message, and the receive a paired one. */
void join_halves(struct link_event *send, struct link_event *receive);
/* 96 bits of hash that stand for its channel and its key. */
struct sort_key half_sort_key(const struct event *half);

struct pending_messages;

struct pending_messages *pending_messages_create(const struct run *run, struct backlog *backlog,
                                                 struct error *error);
void pending_messages_destroy(struct pending_messages *pending);

/* Gives 1 and the pair if a partner is at hand, otherwise 0, or -1. When too many halves wait, they
 * go to disk, and later ones with their keys follow. */
MUST_CHECK int pending_messages_offer(struct pending_messages *pending, const struct half *half,
                                      struct pair *pair, struct error *error);
/* After the last offer, pairs those on disk. */
MUST_CHECK int pending_messages_finish(struct pending_messages *pending, struct error *error);
/* Then gives the partner of each of those, by rising address, while that is below `end`: 1 for each, then 0,
 * or -1. The partner lasts until the next call. */
MUST_CHECK int pending_messages_next_late(struct pending_messages *pending, uint64_t end, uint64_t *address,
                                          const struct link_event **partner, struct error *error);

#endif
