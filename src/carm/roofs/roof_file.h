/* Files of roofs: the CARM tool's two formats, and rocprof-compute's. */
#ifndef CARM_ROOFS_ROOF_FILE_H
#define CARM_ROOFS_ROOF_FILE_H

#include "carm/lines.h"
#include "carm/roofs/roofs.h"
#include "io/output.h"

struct roof_file {
    const char *path;
    struct text content;
    struct roofs *roofs; /* gains the file's roofs, complete or not */
    struct run *run;
};

MUST_CHECK int roof_csv_read(const struct roof_file *file, struct error *error);
MUST_CHECK int roof_jsonl_read(const struct roof_file *file, struct error *error);

/* A row of rocprof-compute's roofline.csv under its `titles`. */
MUST_CHECK int roof_rocprof_read(struct roofs *roofs, const struct csv_row *titles, const struct csv_row *row,
                                 struct error *error);

/* Names must need no quoting. `cache_bytes` has the sizes of L1, L2 and L3. */
void roof_csv_write(const struct roofs *roofs, const size_t *cache_bytes, struct output *output);
void roof_jsonl_write(const struct roofs *roofs, struct output *output);

/* For the readers. */

/* As visit_lines. With --keep-going, malformed lines are skipped. */
MUST_CHECK int roof_file_each_line(const struct roof_file *file, line_visitor *read, void *context,
                                   struct error *error);
/* Sets the names, and from them `isa`, `precision` and a device's `arithmetic`. */
MUST_CHECK int roof_name(struct roof *roof, struct arena *arena, struct text machine, struct text isa,
                         struct text precision, struct error *error);
MUST_CHECK int roof_date(struct roof *roof, struct arena *arena, struct text date, struct error *error);
/* The same machine, ISA, precision and threads. */
bool roofs_are_alike(const struct roof *a, const struct roof *b);
/* Alike, and with the same ratio and frequency. */
bool roofs_are_same(const struct roof *a, const struct roof *b);
/* Adds a roof, or replaces the one of the same configuration. */
MUST_CHECK int roofs_put(struct roofs *roofs, const struct roof *roof, struct error *error);
/* Gives each roof of a device the peaks of that device's others. */
void roofs_share_peaks(struct roofs *roofs);

#endif
