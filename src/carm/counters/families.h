/* Which hardware counters count FLOPs and memory accesses, and how their counts add up.
 *
 *     slot = families_slot(families, channel->name);          once for a channel
 *     plan_make(&plan, families, slots_read, access_bytes);   once for a set of counters
 *     plan_apply(&plan, counts_by_slot, &work);               for each burst */
#ifndef CARM_COUNTERS_FAMILIES_H
#define CARM_COUNTERS_FAMILIES_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/report.h"
#include "carm/counters/isa.h"

struct counter_options {
    const char *table;   /* a table of the user's, or NULL */
    double access_bytes; /* bytes in every load and store; 0 infers them */
    double vector_bits;  /* of SVE; 0 takes the table's */
};

struct families;

/* Reads `table` (which may be NULL), the user's table, the installed one and the built-in one. */
struct families *families_load(const char *table, struct error *error);
void families_destroy(struct families *families);
/* Overrides the table, unless `bits` is 0. Fails if no vector has that length. */
MUST_CHECK int families_set_vector_bits(struct families *families, double bits, struct error *error);

/* The counters met so far are numbered from 0, so that a set of them is a mask of bits. */
enum { SLOT_LIMIT = 64, NO_SLOT = -1 };

/* The slot of the counter that a label names, or NO_SLOT if it says nothing to the roofline.
 * Two spellings of one counter share a slot: if both are read at once, take only one. */
int families_slot(struct families *families, const char *label);
unsigned families_slot_count(const struct families *families);
/* The table's first spelling. */
const char *families_slot_name(const struct families *families, int slot);

/* What a burst did. Every member adds up over bursts, and scales with the counts. */
struct work {
    double flops, bytes, accesses;
    double loads, stores;        /* both 0 unless they are counted apart */
    double isa_flops[ISA_COUNT]; /* sums to less than `flops` where counters do not give the ISA */
    double precision_flops[PRECISION_COUNT]; /* likewise */
};

enum plan_flag {
    PLAN_FLOPS = 1,          /* it counts FLOPs */
    PLAN_ACCESSES = 2,       /* it counts loads, stores or both */
    PLAN_ALL_ACCESSES = 4,   /* both */
    PLAN_LOAD_SHARE = 8,     /* both, and apart */
    PLAN_ISA = 16,           /* it gives the ISA of the FLOPs */
    PLAN_ASSUMED_WIDTH = 32, /* bytes per access are an assumption */
};

struct plan_term {
    double weight;
    float width, instructions; /* the bytes of an operand, and the instructions in a count */
    uint8_t slot, kind, isa, precision;
};

struct plan_terms {
    struct plan_term items[SLOT_LIMIT];
    unsigned count;
};

/* How one set of counters gives work. It holds no pointers. */
struct plan {
    unsigned flags;
    uint64_t slots;                    /* all that were offered */
    uint64_t flop_slots, access_slots; /* those that are added up; never a total with its parts */
    uint64_t used_slots;               /* with those that only give widths or precisions */
    double access_bytes;
    struct plan_terms flops, accesses, widths, precisions;
};

void plan_make(struct plan *plan, const struct families *families, uint64_t slots, double access_bytes);
/* Makes a plan count no accesses, and so give no intensity, if it has only a part of the accesses or
 * of the FLOPs that `whole` has. */
void plan_drop_partial(struct plan *plan, const struct plan *whole, const struct families *families);
/* `counts` is indexed by slot, and only `used_slots` are read. They may be rates or estimates.
 * Without FLOPs there is no width to infer, and `bytes` is 0 unless access_bytes is given. */
void plan_apply(const struct plan *plan, const double *counts, struct work *work);

/* Notes what is assumed, what is skipped and what is only partly counted. Meant for the plan
 * of all the counters that a trace holds. */
void plan_report(const struct plan *plan, const struct families *families, struct report *report);
/* Unless the plan has PLAN_FLOPS and PLAN_ALL_ACCESSES, appends what is missing and, on further
 * lines, which counters to add, with no final newline, and gives true. */
bool plan_explain_missing(const struct plan *plan, const struct families *families, struct buffer *out);

#endif
