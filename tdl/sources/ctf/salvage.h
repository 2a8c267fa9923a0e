/* libbabeltrace2 refuses a whole trace if one of its files ends within a packet. So that the rest can be
 * read, it is shown links to the trace's files in a scratch folder, and a shorter copy of that one. */
#ifndef TDL_SOURCES_CTF_SALVAGE_H
#define TDL_SOURCES_CTF_SALVAGE_H

#include "tdl/sources/files.h"

/* Drops the last packet of `file` in one of the `folders`, or half of them if it was cut before, and gives
 * the size that is left, or -1. The folder is replaced by one with the same path below `scratch`. */
MUST_CHECK int64_t ctf_cut_stream(struct file_list *folders, const char *file, const char *scratch,
                                  struct error *error);

#endif
