/* System calls on descriptors, carried through interruptions and short transfers. A failure sets errno. */
#ifndef IO_DESCRIPTOR_H
#define IO_DESCRIPTOR_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/compiler.h"

MUST_CHECK ssize_t descriptor_read(int descriptor, void *bytes, size_t size);
MUST_CHECK int descriptor_write(int descriptor, const void *bytes, size_t size);
/* Whether a read would return at once. */
bool descriptor_ready(int descriptor);
/* Lets a pipe hold more, where the system can, so that its two ends wait less for each other. */
void descriptor_widen_pipe(int descriptor);
/* A new file in `folder` that has no name yet, or -1 where the file system has no such thing. */
int descriptor_open_unnamed(const char *folder, mode_t mode);
MUST_CHECK int descriptor_give_name(int descriptor, const char *path);

#endif
