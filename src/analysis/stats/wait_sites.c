#include "analysis/stats/wait_sites.h"

#include <stdlib.h>

#include "base/array.h"

static void add_cause(struct wait_site *site, struct wait_cause cause)
{
    site->time += cause.time;
    for (size_t i = 0; i < SITE_CAUSES; i++) {
        if (cause.time > site->causes[i].time) {
            struct wait_cause displaced = site->causes[i];
            site->causes[i] = cause;
            cause = displaced;
        }
    }
}

static int compare_sites(const void *left, const void *right)
{
    const struct wait_site *a = left;
    const struct wait_site *b = right;
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

int wait_sites_find(struct wait_sites *sites, const struct trace_totals *totals)
{
    *sites = (struct wait_sites){0};
    for (enum tally_kind kind = TALLY_LATE_SENDER; kind <= TALLY_COLLECTIVE_WAIT; kind++) {
        const struct tally *end;
        struct wait_site *site = NULL;
        for (const struct tally *wait = totals_of_kind(totals, kind, &end); wait < end; wait++) {
            if (!site || site->call != wait->key.call || site->region != wait->key.subject) {
                if (ARRAY_RESERVE(sites->items, sites->capacity, sites->count + 1))
                    return -1;
                site = &sites->items[sites->count];
                *site = (struct wait_site){wait->key.call, wait->key.subject, .serial = sites->count++};
            }
            add_cause(site, (struct wait_cause){wait->peer_row, decimal_to_double(wait->exclusive)});
        }
    }
    if (sites->count)
        qsort(sites->items, sites->count, sizeof *sites->items, compare_sites);
    return 0;
}
