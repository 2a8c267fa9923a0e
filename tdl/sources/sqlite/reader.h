/* The rows of each record's query. Only for builds that define HAVE_SQLITE. */
#ifndef TDL_SOURCES_SQLITE_READER_H
#define TDL_SOURCES_SQLITE_READER_H

#include "tdl/sources/structured/kinds.h"

struct structure_reader *sqlite_source_open(const struct structure_request *request, struct error *error);

#endif
