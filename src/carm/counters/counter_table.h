/* The inside of struct families, for the modules of src/carm that reason about counters. */
#ifndef CARM_COUNTERS_COUNTER_TABLE_H
#define CARM_COUNTERS_COUNTER_TABLE_H

#include "base/names.h"
#include "carm/counters/families.h"

enum counter_kind {
    COUNTER_FLOPS,
    COUNTER_WIDTH, /* instructions of one ISA, whose FLOPs another counter has */
    COUNTER_LOADS,
    COUNTER_STORES,
    COUNTER_ACCESSES, /* loads and stores */
    COUNTER_UPDATES,  /* each is a load and a store, in addition to its family's loads and stores */
    COUNTER_KIND_COUNT,
};

extern const char *const counter_kind_names[COUNTER_KIND_COUNT];

/* A cover is the set of things that a counter counts. For floating point it has a bit for each
 * combination of precision, ISA and operation. */
#define COVER_ALL_FLOPS UINT64_C(0xffffffffffff)
enum { COVER_LOADS = 1, COVER_STORES = 2, COVER_ALL_ACCESSES = COVER_LOADS | COVER_STORES };

static inline uint64_t cover_of_precision(enum precision precision)
{
    return UINT64_C(0xffff) << (16 * precision);
}

static inline uint64_t cover_of_isa(enum isa isa)
{
    return UINT64_C(0x000f000f000f) << (4 * isa);
}

static inline unsigned cover_size(uint64_t cover)
{
    unsigned size = 0;
    for (; cover; cover &= cover - 1)
        size++;
    return size;
}

struct counter {
    const char *name;
    size_t family;
    enum counter_kind kind;
    uint64_t cover;
    double weight;
    enum isa isa;
    enum precision precision;
    bool guessed;            /* it counts other ISAs or precisions than these too */
    bool scalable;           /* its weight is for vectors of 128 bits */
    bool in_papi;            /* PAPI accepts `name` */
    unsigned takes, only_on; /* how many hardware counters it needs, and which one, or 0 for any */
    const char *caution;     /* or NULL */
    int slot;
};

struct counter_spelling {
    size_t counter;
    const char *name;
    enum { PAPI_REFUSES, PAPI_ACCEPTS, PAPI_UNKNOWN } papi;
};

struct family {
    const char *name, *description;
    unsigned version;       /* of the table that named it first */
    bool rough;             /* a last resort; the description says why */
    size_t accesses_family; /* whose loads and stores go with its FLOPs; usually itself */
    size_t flops_family;    /* whose FLOP counters it has besides its own; likewise */
    unsigned holds;         /* the processor's hardware counters, or 0 if unknown */
    unsigned vector_bits;   /* the usual length of its scalable vectors, or 0 */
};

struct families {
    struct family *items;
    struct counter *counters;
    size_t count, capacity, counter_count, counter_capacity;
    struct names spellings;
    struct counter_spelling *spelled; /* by number */
    size_t spelled_capacity;
    size_t slots[SLOT_LIMIT]; /* a counter for each slot */
    unsigned slot_count;
    unsigned vector_bits; /* as the user gave them, or 0 */
    struct arena arena;
};

static inline const struct counter *slot_counter(const struct families *families, unsigned slot)
{
    return &families->counters[families->slots[slot]];
}

static inline bool has_slot(uint64_t slots, int slot)
{
    return slot != NO_SLOT && (slots >> slot & 1);
}

static inline bool counts_floating_point(const struct counter *counter)
{
    return counter->kind == COUNTER_FLOPS || counter->kind == COUNTER_WIDTH;
}

/* Counters of one family with the same cover are parts that the table cannot tell apart. */
static inline bool are_parts(const struct counter *a, const struct counter *b)
{
    return a->family == b->family && a->cover == b->cover && a->kind == b->kind;
}

/* The user's, or else the longest that is usual for the counters met so far. */
unsigned families_vector_bits(const struct families *families);
/* Whether PAPI, and libpfm4 below it, accept this name of a counter that the table knows. */
bool papi_accepts(const struct families *families, struct text name);
/* What the counters in `slots` count between them. */
uint64_t slots_cover(const struct families *families, uint64_t slots);
bool slots_are_scalable(const struct families *families, uint64_t slots);
/* NULL if there is none of that name. */
const struct family *families_find(const struct families *families, struct text name);

/* Adds a table's families and counters. What is known already stays as it is. */
MUST_CHECK int counter_table_parse(struct families *families, const char *name, struct text table,
                                   struct error *error);

enum { SPELLING_ROOM = 128 };
/* The form in which names are compared, in `room`; empty if it does not fit. */
struct text spelling_fold(struct text name, char room[SPELLING_ROOM]);

#endif
