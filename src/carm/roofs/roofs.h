/* A machine's roofs, from the CARM tool's files or from options. */
#ifndef CARM_ROOFS_ROOFS_H
#define CARM_ROOFS_ROOFS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/run.h"
#include "carm/counters/isa.h"
#include "carm/roofs/device.h"

/* One configuration of one machine. Figures are PER THREAD, or of a whole device, and giga is 1e9. */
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

    bool is_device;
    enum arithmetic arithmetic;     /* whose peak `peak` is */
    double peaks[ARITHMETIC_COUNT]; /* all of the device's that the options allow; 0 where `peak` stands in */
    const char *const *level_names; /* by level, or NULL for the usual ones */
};

/* `roof` may be NULL. */
static inline const char *roof_level_name(const struct roof *roof, enum level level)
{
    return (roof && roof->level_names ? roof->level_names : level_names)[level];
}

/* Zeroed, it asks for nothing. Strings are borrowed. */
struct roof_options {
    const char *path; /* a file of roofs, a folder of them, or a trace that states roofs */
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

/* Keeps the roofs that suit a device whose intensity is over the bytes of `level`: those of devices, without
 * the levels nearer to the cores. Fails if there were roofs and none is left. */
MUST_CHECK int roofs_fit_device(struct roofs *roofs, enum level level, struct error *error);

/* What a trace mostly does. */
struct workload {
    enum isa isa;               /* with the most FLOPs, or unknown */
    enum precision precision;   /* likewise */
    unsigned threads;           /* on one node, over all ranks; or 0 */
    double load_share;          /* loads / (loads + stores), or negative if unknown */
    enum arithmetic arithmetic; /* of a device, with the most FLOPs */
};

/* The nearest in ISA, precision, threads and load share, in that order, or for a device in arithmetic;
 * NULL if there is none. */
const struct roof *roofs_choose(const struct roofs *roofs, const struct workload *workload);

/* "MN5, avx512, dp, 56 threads, 2:1 loads to stores" */
void roof_describe(const struct roof *roof, struct buffer *out);
/* "L1 513.9, L2 82.17, DRAM 3.162 GB/s, peak 79.05 GFLOP/s per thread", or for a device with all its peaks */
void roof_describe_figures(const struct roof *roof, struct buffer *out);

#endif
