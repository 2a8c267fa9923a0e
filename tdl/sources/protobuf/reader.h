/* Protocol buffers, by field numbers and with no schema. */
#ifndef TDL_SOURCES_PROTOBUF_READER_H
#define TDL_SOURCES_PROTOBUF_READER_H

#include "tdl/sources/structured/kinds.h"

struct structure_reader *protobuf_source_open(const struct structure_request *request, struct error *error);

/* Whether a file that starts with `head` is a series of well-formed messages in the first field of
 * `path`, one of which has the rest of it. */
bool protobuf_is_series(struct text head, struct text path);

#endif
