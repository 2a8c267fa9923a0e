/* The files that this process has read, which no output may replace. */
#ifndef IO_GUARD_H
#define IO_GUARD_H

#include <stdbool.h>
#include <sys/stat.h>

#include "base/error.h"

/* input_open does this itself. Call it for a file or folder that a library opens. */
MUST_CHECK int guard_path(const char *path, struct error *error);
MUST_CHECK int guard_file(const struct stat *status, struct error *error);
/* Fails, under `name`, if the file is guarded. */
MUST_CHECK int guard_check(const struct stat *status, const char *name, struct error *error);
void guard_forget_all(void);

#endif
