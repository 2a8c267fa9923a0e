/* Opens a trace of any format. */
#ifndef FORMATS_READ_H
#define FORMATS_READ_H

#include "base/buffer.h"
#include "model/source.h"
#include "tdl/settings.h"

/* Zeroed options read any trace that can be recognised. */
struct read_options {
    const char *format;      /* a description's name, or "stream" */
    const char *description; /* the path of a TDL file */
    const char *time_unit;   /* "s", "ms", "us" or "ns" */
    const struct read_setting *settings;
    size_t setting_count;
    /* Further files of the same trace, which the first file's description reads. They outlive the source. */
    char *const *more_paths;
    size_t more_path_count;
    unsigned shard, shard_count; /* part `shard`, from 0, of an archive's locations */
    struct buffer *explanation;  /* for `tdl explain`: gets a line for each record and event */
};

/* NULL or "-" is standard input. Events come as the trace has them, in no promised order. */
struct source *read_trace(const char *path, const struct read_options *options, struct run *run,
                          struct error *error);

#endif
