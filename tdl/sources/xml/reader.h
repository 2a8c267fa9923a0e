/* XML, through libxml2. Only for builds that define HAVE_XML. */
#ifndef TDL_SOURCES_XML_READER_H
#define TDL_SOURCES_XML_READER_H

#include "tdl/sources/structured/kinds.h"

struct structure_reader *xml_source_open(const struct structure_request *request, struct error *error);

#endif
