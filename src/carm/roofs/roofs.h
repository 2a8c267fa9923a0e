/* A machine's roofs, from the CARM tool's files or from options. */
#ifndef CARM_ROOFS_ROOFS_H
#define CARM_ROOFS_ROOFS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/run.h"
#include "carm/counters/isa.h"

enum level { LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_DRAM, LEVEL_COUNT };

extern const char *const level_names[LEVEL_COUNT]; /* "L1", "L2", "L3", "DRAM" */

/* One configuration of one machine. Figures are PER THREAD, and giga is 1e9. */
struct roof {
    double bandwidth[LEVEL_COUNT]; /* GB/s; 0 where there is no such level */
    double peak;                   /* GFLOP/s of the fastest operation */
    double lower_peak;             /* of the slower one, usually additions; or 0 */
    /* How it was measured. Where options give it all, strings are "" and numbers 0 or unknown. */
    const char *machine, *date;
    const char *isa_name, *precision_name; /* "avx2", "neon"; "dp", "i32" */
    enum isa isa;
    enum precision precision;
    unsigned threads, loads, stores;
    double frequency; /* Hz, or 0 */
    bool overridden;  /* options gave some or all of the figures */
};

/* Zeroed, it asks for nothing. Strings are borrowed. */
struct roof_options {
    const char *path; /* a CSV or JSONL file, or a folder of the CARM tool's results */
    /* A roof must match these exactly. */
    const char *machine, *isa, *precision;
    unsigned threads;
    unsigned loads, stores; /* a ratio; 0:0 is any */
    /* Per thread. They replace the file's figures, or stand alone. */
    double peak, bandwidth[LEVEL_COUNT];
};

/* The most threads, loads or stores that a roof may state. */
enum { ROOF_COUNT_LIMIT = 1 << 20 };

/* "2:1" */
bool parse_ratio(struct text text, unsigned *loads, unsigned *stores);
/* Whether it has the machine, ISA, precision, threads and ratio that the options ask for. */
bool roof_is_wanted(const struct roof *roof, const struct roof_options *options);

/* The roofs that pass the options, each configuration once, from its latest measurement. */
struct roofs {
    struct roof *items;
    size_t count, capacity;
    struct arena arena;
};

/* `count` is 0 only if the options ask for no roofs. Every roof has a peak and a bandwidth. Call it
 * before reading a trace, so that a bad file or option fails early. */
MUST_CHECK int roofs_load(struct roofs *roofs, const struct roof_options *options, struct run *run,
                          struct error *error);
void roofs_release(struct roofs *roofs);

/* What a trace mostly does. */
struct workload {
    enum isa isa;             /* with the most FLOPs, or unknown */
    enum precision precision; /* likewise */
    unsigned threads;         /* on one node, over all ranks; or 0 */
    double load_share;        /* loads / (loads + stores), or negative if unknown */
};

/* The nearest in ISA, precision, threads and load share, in that order; NULL if there is none. */
const struct roof *roofs_choose(const struct roofs *roofs, const struct workload *workload);

/* "MN5, avx512, dp, 56 threads, 2:1 loads to stores" */
void roof_describe(const struct roof *roof, struct buffer *out);
/* "L1 513.9, L2 82.17, DRAM 3.162 GB/s, peak 79.05 GFLOP/s per thread" */
void roof_describe_figures(const struct roof *roof, struct buffer *out);

#endif
