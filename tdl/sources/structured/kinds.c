#include "tdl/sources/structured/kinds.h"

#include "tdl/sources/ctf/reader.h"
#include "tdl/sources/json/reader.h"
#include "tdl/sources/protobuf/reader.h"
#include "tdl/sources/sqlite/database.h"
#include "tdl/sources/sqlite/reader.h"
#include "tdl/sources/xml/reader.h"

const struct structure_kind structure_kinds[] = {
    {.name = "json", .open = json_source_open, .default_path = ".", .separator = '.', .has_arrays = true},
    {.name = "protobuf",
     .open = protobuf_source_open,
     .unit = "byte",
     .default_path = ".",
     .separator = '.',
     .has_wire_types = true},
    {
        .name = "sqlite",
        .library = SQLITE_PACKAGE,
#ifdef HAVE_SQLITE
        .open = sqlite_source_open,
#endif
        .unit = "row",
        .has_arrays = true,
        .has_queries = true,
    },
    {
        .name = "xml",
        .library = "libxml2 (Debian: libxml2-dev)",
#ifdef HAVE_XML
        .open = xml_source_open,
#endif
        .default_path = "*/*",
        .separator = '/',
        .has_attributes = true,
    },
    {
        .name = "ctf",
        .library = "Babeltrace 2 (Debian: libbabeltrace2-dev)",
#ifdef HAVE_BABELTRACE
        .open = ctf_source_open,
#endif
        .unit = "event",
        .clock = "nanoseconds",
        .files = "**/metadata",
        .default_path = "event",
        .separator = '.',
        .has_arrays = true,
    },
    {0},
};
