/* The events of traces in the Common Trace Format. Only for builds that define HAVE_BABELTRACE. */
#ifndef TDL_SOURCES_CTF_READER_H
#define TDL_SOURCES_CTF_READER_H

#include "tdl/sources/structured/kinds.h"

struct structure_reader *ctf_source_open(const struct structure_request *request, struct error *error);

#endif
