#include "formats/otf2/write/global_defs.h"

#include "base/buffer.h"
#include "formats/otf2/write/by_location.h"

void global_defs_release(struct global_defs *global_defs)
{
    names_release(&global_defs->strings);
    names_release(&global_defs->classes);
    map_release(&global_defs->ids);
}

/* Gives whether `text` is new. */
static bool number_text(struct global_defs *global_defs, struct names *names, struct text text, uint32_t *id)
{
    size_t before = names->count;
    uint32_t number = names_add(names, 0, text);
    if (number == 0)
        note_no_memory(global_defs);
    *id = number - 1;
    return number != 0 && names->count > before;
}

/* Gives whether the key is new. */
static bool number_definition(struct global_defs *global_defs, enum global_kind kind, uint32_t key,
                              unsigned type, uint32_t *id)
{
    uint64_t *number = map_insert(&global_defs->ids, key, (uint64_t)type * GLOBAL_KIND_COUNT + kind);
    bool is_new = number && *number == 0;
    if (!number)
        note_no_memory(global_defs);
    if (is_new)
        *number = ++global_defs->counts[kind];
    *id = number ? (uint32_t)*number - 1 : 0;
    return is_new;
}

OTF2_StringRef string_of_text(struct global_defs *global_defs, struct text text)
{
    const char *terminator = text.length > 0 ? memchr(text.bytes, 0, text.length) : NULL;
    size_t length = terminator ? (size_t)(terminator - text.bytes) : text.length;
    struct text kept = {text.bytes, length < STRING_LIMIT ? length : STRING_LIMIT};
    global_defs->omissions->counts[OMITTED_TEXT] += kept.length < text.length;
    uint32_t id = 0;
    if (number_text(global_defs, &global_defs->strings, kept, &id))
        DEFINE(global_defs, String, id, names_text(&global_defs->strings, id + 1).bytes);
    return id;
}

OTF2_StringRef string_of(struct global_defs *global_defs, const char *string)
{
    return string_of_text(global_defs, text_of(string));
}

static OTF2_RegionRole role_of_call(const struct value *call)
{
    enum collective_operation operation = collective_of_call(call->operation);
    if (operation == COLLECTIVE_BARRIER)
        return OTF2_REGION_ROLE_BARRIER;
    if (operation == COLLECTIVE_BCAST || operation == COLLECTIVE_SCATTER || operation == COLLECTIVE_SCATTERV)
        return OTF2_REGION_ROLE_COLL_ONE2ALL;
    if (collective_has_root(operation))
        return OTF2_REGION_ROLE_COLL_ALL2ONE;
    switch (call->activity) {
    case ACTIVITY_COLLECTIVE:
        return operation == COLLECTIVE_SCAN || operation == COLLECTIVE_EXSCAN ||
                       operation >= COLLECTIVE_CREATE_HANDLE
                   ? OTF2_REGION_ROLE_COLL_OTHER
                   : OTF2_REGION_ROLE_COLL_ALL2ALL;
    case ACTIVITY_SENDING:
    case ACTIVITY_RECEIVING:
    case ACTIVITY_EXCHANGING:
    case ACTIVITY_POSTING_SEND:
    case ACTIVITY_POSTING_RECEIVE:
    case ACTIVITY_WAITING:
    case ACTIVITY_PROBING:
        return OTF2_REGION_ROLE_POINT2POINT;
    case ACTIVITY_IO:
        return OTF2_REGION_ROLE_FILE_IO;
    case ACTIVITY_TRANSFER:
        return OTF2_REGION_ROLE_RMA;
    default:
        return strncmp(call->operation, "MPI_Win_", 8) ? OTF2_REGION_ROLE_FUNCTION : OTF2_REGION_ROLE_RMA;
    }
}

static OTF2_RegionRole role_of_value(const struct value *value)
{
    static const OTF2_RegionRole construct_roles[CONSTRUCT_COUNT] = {
        [CONSTRUCT_PARALLEL] = OTF2_REGION_ROLE_PARALLEL, [CONSTRUCT_LOOP] = OTF2_REGION_ROLE_LOOP,
        [CONSTRUCT_SECTIONS] = OTF2_REGION_ROLE_SECTIONS, [CONSTRUCT_SINGLE] = OTF2_REGION_ROLE_SINGLE,
        [CONSTRUCT_BARRIER] = OTF2_REGION_ROLE_BARRIER,   [CONSTRUCT_TASK] = OTF2_REGION_ROLE_TASK,
    };
    static const OTF2_RegionRole activity_roles[ACTIVITY_COUNT] = {
        [ACTIVITY_SYNCHRONIZING] = OTF2_REGION_ROLE_BARRIER,  [ACTIVITY_IO] = OTF2_REGION_ROLE_FILE_IO,
        [ACTIVITY_TRANSFER] = OTF2_REGION_ROLE_DATA_TRANSFER, [ACTIVITY_IDLE] = OTF2_REGION_ROLE_ARTIFICIAL,
        [ACTIVITY_UNTRACED] = OTF2_REGION_ROLE_ARTIFICIAL,
    };
    OTF2_RegionRole role = value_construct(value) ? construct_roles[value_construct(value)]
                                                  : activity_roles[value_activity(value)];
    return role == OTF2_REGION_ROLE_UNKNOWN ? OTF2_REGION_ROLE_FUNCTION : role;
}

/* Roles cannot express every activity. otf2-regions.tdl reads it back from here. */
static OTF2_StringRef describe_value(struct global_defs *global_defs, const struct value *value)
{
    const struct channel *channel = &global_defs->definitions->channels[value->channel];
    bool is_call = value->paradigm == PARADIGM_MPI;
    enum activity activity = channel->priority > 0 || is_call ? value_activity(value) : ACTIVITY_INHERITED;
    struct buffer text = {0};
    buffer_printf(&text, "%s; %sactivity: %s", channel->name, is_call ? "MPI " : "",
                  activity_names[activity]);
    if (text.failed)
        note_no_memory(global_defs);
    OTF2_StringRef description = string_of_text(global_defs, buffer_text(&text));
    buffer_release(&text);
    return description;
}

OTF2_RegionRef region_of(struct global_defs *global_defs, uint32_t value_id)
{
    uint32_t id = 0;
    if (!number_definition(global_defs, GLOBAL_REGION, value_id, 0, &id))
        return id;
    const struct value *value = &global_defs->definitions->values[value_id];
    global_defs->omissions->counts[OMITTED_COLOURS] += value->colour != NO_COLOUR;
    static const OTF2_Paradigm paradigms[PARADIGM_COUNT] = {
        [PARADIGM_MPI] = OTF2_PARADIGM_MPI,
        [PARADIGM_OPENMP] = OTF2_PARADIGM_OPENMP,
        [PARADIGM_THREADS] = OTF2_PARADIGM_PTHREAD,
        [PARADIGM_CUDA] = OTF2_PARADIGM_CUDA,
#if OTF2_VERSION_MAJOR >= 3
        [PARADIGM_HIP] = OTF2_PARADIGM_HIP,
#endif
    };
    OTF2_Paradigm paradigm = paradigms[value->paradigm] ? paradigms[value->paradigm] : OTF2_PARADIGM_USER;
    OTF2_RegionRole role = value->paradigm == PARADIGM_MPI ? role_of_call(value) : role_of_value(value);
    OTF2_StringRef name = string_of(global_defs, value->label);
    OTF2_StringRef description = describe_value(global_defs, value);
    bool is_renamed_call =
        value->paradigm == PARADIGM_MPI && *value->operation && !strstr(value->label, "MPI_");
    OTF2_StringRef canonical = is_renamed_call ? string_of(global_defs, value->operation) : name;
    DEFINE(global_defs, Region, id, name, canonical, description, role, paradigm, OTF2_REGION_FLAG_NONE,
           OTF2_UNDEFINED_STRING, 0, 0);
    return id;
}

OTF2_AttributeRef attribute_of(struct global_defs *global_defs, uint32_t channel_id, OTF2_Type type)
{
    uint32_t id = 0;
    if (!number_definition(global_defs, GLOBAL_ATTRIBUTE, channel_id, type, &id))
        return id;
    const struct channel *channel = &global_defs->definitions->channels[channel_id];
    OTF2_StringRef name = string_of(global_defs, channel->name);
    OTF2_StringRef description = string_of(global_defs, channel->description);
    DEFINE(global_defs, Attribute, id, name, description, type);
    return id;
}

OTF2_ParameterRef parameter_of(struct global_defs *global_defs, uint32_t channel, OTF2_ParameterType type)
{
    uint32_t id = 0;
    if (!number_definition(global_defs, GLOBAL_PARAMETER, channel, type, &id))
        return id;
    OTF2_StringRef name = string_of(global_defs, global_defs->definitions->channels[channel].name);
    DEFINE(global_defs, Parameter, id, name, type);
    return id;
}

OTF2_Type metric_type(const struct global_defs *global_defs, uint32_t channel)
{
    unsigned range = global_defs->ranges[channel];
    if (range & RANGE_REAL || (range & RANGE_NEGATIVE && range & RANGE_HUGE))
        return OTF2_TYPE_DOUBLE;
    return range & RANGE_NEGATIVE ? OTF2_TYPE_INT64 : OTF2_TYPE_UINT64;
}

static OTF2_MetricMemberRef member_of(struct global_defs *global_defs, uint32_t channel_id)
{
    uint32_t id = 0;
    if (!number_definition(global_defs, GLOBAL_MEMBER, channel_id, 0, &id))
        return id;
    const struct channel *channel = &global_defs->definitions->channels[channel_id];
    bool is_counter = channel->kind == CHANNEL_COUNTER;
    /* OTF2 knows a counter by its name alone. */
    bool is_renamed = is_counter && !strstr(channel->name, channel->identity);
    const char *known_as = is_renamed ? channel->identity : channel->name;
    bool is_papi = is_counter && text_starts_with(text_of(known_as), text_of("PAPI_"));
    OTF2_StringRef name = string_of(global_defs, known_as);
    OTF2_StringRef description = string_of(global_defs, is_renamed ? channel->name : channel->description);
    OTF2_StringRef unit = string_of(global_defs, channel->unit[0] || !is_counter ? channel->unit : "#");
    DEFINE(global_defs, MetricMember, id, name, description,
           is_papi ? OTF2_METRIC_TYPE_PAPI : OTF2_METRIC_TYPE_OTHER,
           is_counter ? OTF2_METRIC_ACCUMULATED_START : OTF2_METRIC_ABSOLUTE_NEXT,
           metric_type(global_defs, channel_id), OTF2_BASE_DECIMAL,
           channel->precision > 0 ? -channel->precision : 0, unit);
    return id;
}

OTF2_MetricRef class_of(struct global_defs *global_defs, const uint32_t *channels, uint8_t count)
{
    uint32_t id = 0;
    struct text key = {(const char *)channels, count * sizeof *channels};
    if (!number_text(global_defs, &global_defs->classes, key, &id))
        return id;
    OTF2_MetricMemberRef members[UINT8_MAX];
    for (size_t i = 0; i < count; i++)
        members[i] = member_of(global_defs, channels[i]);
    DEFINE(global_defs, MetricClass, id, count, members, OTF2_METRIC_ASYNCHRONOUS,
           OTF2_RECORDER_KIND_ABSTRACT);
    return id;
}
