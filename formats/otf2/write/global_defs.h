/* The global definitions that events refer to, each written when it is first needed. OTF2 wants
 * every kind numbered from 0 without a gap. */
#ifndef FORMATS_OTF2_WRITE_GLOBAL_DEFS_H
#define FORMATS_OTF2_WRITE_GLOBAL_DEFS_H

#include "base/map.h"
#include "base/names.h"
#include "formats/otf2/api.h"
#include "formats/otf2/write/omissions.h"
#include "model/definitions.h"

/* A definition must fit one chunk. */
enum { STRING_LIMIT = OTF2_CHUNK_SIZE_MIN - 1024 };

enum global_kind { GLOBAL_REGION, GLOBAL_ATTRIBUTE, GLOBAL_PARAMETER, GLOBAL_MEMBER, GLOBAL_KIND_COUNT };

/* Start it zeroed but for the first four members. */
struct global_defs {
    OTF2_GlobalDefWriter *writer;
    const struct definitions *definitions;
    const unsigned char *ranges; /* by channel */
    struct omissions *omissions;

    /* The first failure of the whole writer is kept, so calls need no check of their own. */
    bool failed, lacks_memory;
    struct names strings, classes;
    struct map ids;
    uint32_t counts[GLOBAL_KIND_COUNT];
};

void global_defs_release(struct global_defs *global_defs);

static inline void check_call(struct global_defs *global_defs, OTF2_ErrorCode code)
{
    global_defs->failed |= code != OTF2_SUCCESS;
}

#define DEFINE(defs, kind, ...)                                                                              \
    check_call(defs, OTF2_GlobalDefWriter_Write##kind((defs)->writer, __VA_ARGS__))

static inline void note_no_memory(struct global_defs *global_defs)
{
    global_defs->failed = global_defs->lacks_memory = true;
}

OTF2_StringRef string_of_text(struct global_defs *global_defs, struct text text);
OTF2_StringRef string_of(struct global_defs *global_defs, const char *string);
OTF2_RegionRef region_of(struct global_defs *global_defs, uint32_t value);
OTF2_AttributeRef attribute_of(struct global_defs *global_defs, uint32_t channel, OTF2_Type type);
OTF2_ParameterRef parameter_of(struct global_defs *global_defs, uint32_t channel, OTF2_ParameterType type);
OTF2_MetricRef class_of(struct global_defs *global_defs, const uint32_t *channels, uint8_t count);
/* Of all the readings of a counter or a gauge. */
OTF2_Type metric_type(const struct global_defs *global_defs, uint32_t channel);

#endif
