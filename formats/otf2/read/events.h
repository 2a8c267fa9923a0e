/* Puts the events of one location on pages, as libotf2 calls back with them. */
#ifndef FORMATS_OTF2_READ_EVENTS_H
#define FORMATS_OTF2_READ_EVENTS_H

#include "formats/otf2/read/cells.h"

/* Start it zeroed for each location. */
struct recorder {
    struct page *page;
    bool skips_strays; /* otherwise the first one interrupts the reading */
    uint64_t strays;   /* events whose time is out of order or out of range */
    uint64_t stray_position;
    uint64_t position; /* of the last event */

    uint64_t ticks, earlier_ticks; /* the last two timestamps that differ */
    struct cell time;              /* the last; missing before the first event */
    struct cell *instant;          /* where its records start, if on this page */
    uint64_t instant_position;
    struct cell *begin; /* the time of LocationBegin, if on this page: the first event fills it in */
};

/* Their data is a recorder. They interrupt the reading when its page is full. NULL without memory. */
OTF2_EvtReaderCallbacks *recorder_callbacks(void);

void recorder_start_page(struct recorder *recorder, struct page *page);
bool recorder_is_full(const struct recorder *recorder);
/* A page that is full still has room for one of these. */
void record_location_begin(struct recorder *recorder);
void record_location_end(struct recorder *recorder, bool is_last_of_group);

#endif
