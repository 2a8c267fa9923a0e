/* JSON: one document of any size, values one after another, or an unfinished array. */
#ifndef TDL_SOURCES_JSON_READER_H
#define TDL_SOURCES_JSON_READER_H

#include "tdl/sources/structured/kinds.h"

struct structure_reader *json_source_open(const struct structure_request *request, struct error *error);

#endif
