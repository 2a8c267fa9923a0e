#include "formats/otf2/read/cells.h"

#include <inttypes.h>

#include "base/number.h"

enum { NANOSECONDS_PER_SECOND = 1000000000 };

/* In place of a root's rank: there is none, it is the recorder, it is on the recorder's side. */
#define ROOT_IS_SELF (OTF2_UNDEFINED_UINT32 - 1)
#define LOWEST_ROOT_MARKER (OTF2_UNDEFINED_UINT32 - 2)

struct cell cell_of_rank(const struct page *page, uint32_t rank)
{
    return rank >= LOWEST_ROOT_MARKER ? missing_cell() : cell_of_int64(page, rank);
}

struct cell cell_of_status(const struct page *page, int64_t status)
{
    return status == INT64_MIN ? missing_cell() : cell_of_int64(page, status);
}

struct cell cell_of_base(const struct page *page, OTF2_Base base)
{
    return cell_of_int64(page, base == OTF2_BASE_BINARY ? 2 : 10);
}

struct cell cell_of_duration(const struct page *page, uint64_t ticks)
{
    uint64_t resolution = page->registry->resolution;
    int64_t nanoseconds = (int64_t)ticks;
    if (ticks > INT64_MAX)
        return missing_cell();
    if (resolution != 0 && resolution != NANOSECONDS_PER_SECOND &&
        !multiply_divide(nanoseconds, NANOSECONDS_PER_SECOND, resolution, &nanoseconds))
        return missing_cell();
    return cell_of_int64(page, nanoseconds);
}

struct cell cell_of_moment(const struct page *page, uint64_t ticks)
{
    uint64_t offset = page->registry->offset;
    if (LIKELY(ticks >= offset))
        return cell_of_duration(page, ticks - offset);
    struct cell cell = cell_of_duration(page, offset - ticks);
    cell.integer = -cell.integer;
    return cell;
}

static struct cell borrowed_text(const char *text)
{
    if (!text)
        return missing_cell();
    return (struct cell){.bytes = text, .length = (uint32_t)strlen(text), .kind = CELL_TEXT};
}

static struct cell allocated_text(struct page *page, const char *text)
{
    page->failed |= !text;
    return borrowed_text(text);
}

struct cell cell_of_string(const struct page *page, OTF2_StringRef id)
{
    return borrowed_text(registry_name(page->registry, OTF2_TYPE_STRING, id));
}

struct cell cell_of_text(struct page *page, const char *text)
{
    return text ? allocated_text(page, arena_copy(&page->arena, text_of(text))) : missing_cell();
}

struct cell cell_of_word(struct page *page, const struct vocabulary *vocabulary, unsigned number)
{
    if (number < vocabulary->count)
        return borrowed_text(vocabulary->words[number]);
    return allocated_text(page, arena_printf(&page->arena, "%u", number));
}

static struct cell unusable_number(struct page *page)
{
    page->unusable_numbers++;
    return missing_cell();
}

static struct cell decimal_cell(struct decimal value)
{
    return (struct cell){.integer = value.mantissa, .exponent = value.exponent, .kind = CELL_DECIMAL};
}

static struct cell cell_of_double(struct page *page, double real)
{
    struct decimal value;
    return decimal_from_double(real, &value) ? decimal_cell(value) : unusable_number(page);
}

static struct cell cell_of_float(struct page *page, float real)
{
    struct decimal value;
    return decimal_from_float(real, &value) ? decimal_cell(value) : unusable_number(page);
}

static struct cell cell_of_reference(const struct page *page, OTF2_Type type, uint64_t id)
{
    const char *name = registry_name(page->registry, type, id);
    if (name)
        return borrowed_text(name);
    return type == OTF2_TYPE_LOCATION ? cell_of_optional64(page, id) : cell_of_optional32(page, (uint32_t)id);
}

struct cell cell_of_value(struct page *page, OTF2_Type type, OTF2_AttributeValue value)
{
    switch (type) {
    case OTF2_TYPE_NONE:
        return missing_cell();
    case OTF2_TYPE_UINT8:
        return cell_of_int64(page, value.uint8);
    case OTF2_TYPE_UINT16:
        return cell_of_int64(page, value.uint16);
    case OTF2_TYPE_UINT32:
        return cell_of_int64(page, value.uint32);
    case OTF2_TYPE_UINT64:
        return cell_of_uint64(page, value.uint64);
    case OTF2_TYPE_INT8:
        return cell_of_int64(page, value.int8);
    case OTF2_TYPE_INT16:
        return cell_of_int64(page, value.int16);
    case OTF2_TYPE_INT32:
        return cell_of_int64(page, value.int32);
    case OTF2_TYPE_INT64:
        return cell_of_int64(page, value.int64);
    case OTF2_TYPE_FLOAT:
        return cell_of_float(page, value.float32);
    case OTF2_TYPE_DOUBLE:
        return cell_of_double(page, value.float64);
    case OTF2_TYPE_LOCATION:
        return cell_of_reference(page, type, value.locationRef);
    default:
        return cell_of_reference(page, type, value.uint32);
    }
}

struct cell cell_of_source_line(struct page *page, OTF2_StringRef file, uint32_t line)
{
    const char *name = registry_name(page->registry, OTF2_TYPE_STRING, file);
    return allocated_text(page, arena_printf(&page->arena, "%s:%" PRIu32, name ? name : "", line));
}

struct cell cell_of_group_type(struct page *page, uint32_t group)
{
    const struct rank_group *found = registry_group(page->registry, group);
    return found ? cell_of_word(page, &group_type_words, found->type) : missing_cell();
}

struct cell cell_of_group_paradigm(struct page *page, uint32_t group)
{
    const struct rank_group *found = registry_group(page->registry, group);
    return found ? cell_of_word(page, &paradigm_words, found->paradigm) : missing_cell();
}

const struct location *peer_in_communicator(const struct page *page, uint32_t communicator, uint32_t rank)
{
    return registry_peer(page->registry, page->location, communicator, rank);
}

const struct location *root_in_communicator(const struct page *page, uint32_t communicator, uint32_t root)
{
    if (root >= LOWEST_ROOT_MARKER)
        return root == ROOT_IS_SELF ? page->location : NULL;
    return peer_in_communicator(page, communicator, root);
}

const struct location *peer_in_window(const struct page *page, uint32_t window, uint32_t rank)
{
    return peer_in_communicator(page, registry_window_communicator(page->registry, window), rank);
}

struct cell cell_of_peer(struct page *page, const struct location *peer)
{
    page->peer = peer;
    return peer ? cell_of_uint64(page, peer->id) : missing_cell();
}

struct cell cell_of_peer_group(const struct page *page)
{
    return page->peer ? cell_of_optional32(page, page->peer->group) : missing_cell();
}

/* NULL when memory runs out. */
static inline struct cell *allocate_items(struct page *page, size_t count)
{
    if (LIKELY(count < page->item_room)) {
        page->item_room -= count;
        page->next_item += count;
        return page->next_item - count;
    }
    struct cell *items = arena_allocate(&page->arena, (count + 1) * sizeof *items);
    page->failed |= !items;
    return items;
}

static struct cell list_cell(const struct cell *items, size_t rows)
{
    return items ? (struct cell){.items = items, .length = (uint32_t)rows, .kind = CELL_LIST}
                 : missing_cell();
}

struct cell list_of_uint32(struct page *page, size_t count, const uint32_t *numbers)
{
    struct cell *items = allocate_items(page, count);
    for (size_t i = 0; items && i < count; i++)
        items[i] = cell_of_uint32(page, numbers[i]);
    return list_cell(items, count);
}

struct cell list_of_uint64(struct page *page, size_t count, const uint64_t *numbers)
{
    struct cell *items = allocate_items(page, count);
    for (size_t i = 0; items && i < count; i++)
        items[i] = cell_of_uint64(page, numbers[i]);
    return list_cell(items, count);
}

struct cell list_of_strings(struct page *page, size_t count, const OTF2_StringRef *ids)
{
    struct cell *items = allocate_items(page, count);
    for (size_t i = 0; items && i < count; i++)
        items[i] = cell_of_string(page, ids[i]);
    return list_cell(items, count);
}

struct cell list_of_properties(struct page *page, size_t count, const OTF2_IoParadigmProperty *properties,
                               const OTF2_Type *types, const OTF2_AttributeValue *values)
{
    struct cell *items = allocate_items(page, 2 * count);
    for (size_t i = 0; items && i < count; i++) {
        items[2 * i] = cell_of_word(page, &io_paradigm_property_words, properties[i]);
        items[2 * i + 1] = cell_of_value(page, types[i], values[i]);
    }
    return list_cell(items, count);
}

struct cell list_of_ranks(struct page *page, uint32_t group)
{
    const struct rank_group *found = registry_group(page->registry, group);
    size_t count = found ? found->count : 0;
    struct cell *items = allocate_items(page, 2 * count);
    for (size_t rank = 0; items && rank < count; rank++) {
        items[2 * rank] = cell_of_peer(page, registry_member(page->registry, found, (uint32_t)rank));
        items[2 * rank + 1] = cell_of_peer_group(page);
    }
    return list_cell(items, count);
}

struct cell list_of_members(struct page *page, uint32_t metric)
{
    const struct metric_class *class = registry_metric(page->registry, metric);
    return class ? list_of_uint32(page, class->count, class->members) : list_of_uint32(page, 0, NULL);
}

static inline struct cell cell_of_reading(struct page *page, OTF2_Type type, OTF2_MetricValue value)
{
    if (LIKELY(type == OTF2_TYPE_UINT64))
        return cell_of_uint64(page, value.unsigned_int);
    if (type == OTF2_TYPE_DOUBLE)
        return cell_of_double(page, value.floating_point);
    return cell_of_int64(page, value.signed_int);
}

struct cell list_of_readings(struct page *page, uint32_t metric, size_t count, const OTF2_Type *types,
                             const OTF2_MetricValue *values)
{
    if (UNLIKELY(page->metric != metric || !page->metric_class)) {
        page->metric = metric;
        page->metric_class = registry_metric(page->registry, metric);
    }
    const struct metric_class *class = page->metric_class;
    size_t member_count = class ? class->count : 0;
    struct cell *items = allocate_items(page, 2 * count);
    for (size_t i = 0; items && i < count; i++) {
        CLAIM_AHEAD(&items[2 * i]);
        items[2 * i] = i < member_count ? cell_of_uint32(page, class->members[i]) : missing_cell();
        items[2 * i + 1] = cell_of_reading(page, types[i], values[i]);
    }
    return list_cell(items, count);
}

struct cell list_of_attributes(struct page *page, size_t count, const OTF2_AttributeList *attributes)
{
    struct cell *items = allocate_items(page, 3 * count);
    for (size_t i = 0; items && i < count; i++) {
        OTF2_AttributeRef id = OTF2_UNDEFINED_ATTRIBUTE;
        OTF2_Type type = OTF2_TYPE_NONE;
        OTF2_AttributeValue value = {0};
        (void)OTF2_AttributeList_GetAttributeByIndex(attributes, (uint32_t)i, &id, &type, &value);
        items[3 * i] = cell_of_optional32(page, id);
        items[3 * i + 1] = borrowed_text(registry_name(page->registry, OTF2_TYPE_ATTRIBUTE, id));
        items[3 * i + 2] = cell_of_value(page, type, value);
    }
    return list_cell(items, count);
}
