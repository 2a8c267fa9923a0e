/* Turns the arguments of libotf2's callbacks into cells, for the records of records.def. */
#ifndef FORMATS_OTF2_READ_CELLS_H
#define FORMATS_OTF2_READ_CELLS_H

#include "formats/otf2/read/registry.h"
#include "formats/otf2/words.h"
#include "tdl/records.h"

/* Where cells go. Records and their lists each fill an array from its start, which suits the cache.
 * Lists that do not fit there, and made-up text, go to the arena. */
struct page {
    struct cell *next, *end;
    struct cell *next_item;
    size_t item_room;
    struct arena arena;
    bool failed; /* to allocate */
    const struct registry *registry;
    const struct location *location; /* whose events these are */
    const struct location *peer;     /* the last one that was resolved */
    uint64_t unusable_numbers;       /* infinities and NaN, which become missing */
    /* Most locations record one metric over and over. */
    uint32_t metric;
    const struct metric_class *metric_class;
};

/* No record has more cells, lists apart. */
enum { RECORD_CELL_LIMIT = 16 };

/* The forms of a FIELD. Each has the type of its argument and a function that gives its cell. */
typedef uint8_t uint8_argument;
typedef uint32_t uint32_argument;
typedef uint64_t uint64_argument;
typedef int64_t int64_argument;
typedef uint32_t optional32_argument; /* missing if undefined */
typedef uint64_t optional64_argument;
typedef uint32_t rank_argument;     /* missing if it is one of the markers for a root */
typedef int64_t status_argument;    /* missing if undefined */
typedef OTF2_Base base_argument;    /* 2 or 10 */
typedef uint64_t moment_argument;   /* ticks, as nanoseconds from the global offset */
typedef uint64_t duration_argument; /* ticks, as nanoseconds */
typedef OTF2_StringRef string_argument;
typedef const char *text_argument; /* copied */

static inline struct cell missing_cell(void)
{
    return (struct cell){.kind = CELL_MISSING};
}

static inline struct cell head_cell(unsigned kind, uint64_t position)
{
    return (struct cell){.integer = (int64_t)position, .length = kind};
}

static inline struct cell cell_of_int64(const struct page *page, int64_t value)
{
    (void)page;
    return (struct cell){.integer = value, .kind = CELL_INTEGER};
}

static inline struct cell cell_of_uint64(const struct page *page, uint64_t value)
{
    (void)page;
    return (struct cell){.integer = (int64_t)value, .kind = value > INT64_MAX ? CELL_UNSIGNED : CELL_INTEGER};
}

#define cell_of_uint8 cell_of_int64
#define cell_of_uint32 cell_of_int64

static inline struct cell cell_of_optional32(const struct page *page, uint32_t value)
{
    return value == OTF2_UNDEFINED_UINT32 ? missing_cell() : cell_of_int64(page, value);
}

static inline struct cell cell_of_optional64(const struct page *page, uint64_t value)
{
    return value == OTF2_UNDEFINED_UINT64 ? missing_cell() : cell_of_uint64(page, value);
}

struct cell cell_of_rank(const struct page *page, uint32_t rank);
struct cell cell_of_status(const struct page *page, int64_t status);
struct cell cell_of_base(const struct page *page, OTF2_Base base);
/* These two are missing if 64 bits cannot hold them. */
struct cell cell_of_moment(const struct page *page, uint64_t ticks);
struct cell cell_of_duration(const struct page *page, uint64_t ticks);
struct cell cell_of_string(const struct page *page, OTF2_StringRef id);
struct cell cell_of_text(struct page *page, const char *text);

/* A number that is newer than the vocabulary is given in digits. */
struct cell cell_of_word(struct page *page, const struct vocabulary *vocabulary, unsigned number);
/* A reference becomes the name of what it refers to, if that has one. */
struct cell cell_of_value(struct page *page, OTF2_Type type, OTF2_AttributeValue value);
struct cell cell_of_source_line(struct page *page, OTF2_StringRef file, uint32_t line);
struct cell cell_of_group_type(struct page *page, uint32_t group);
struct cell cell_of_group_paradigm(struct page *page, uint32_t group);

const struct location *peer_in_communicator(const struct page *page, uint32_t communicator, uint32_t rank);
const struct location *root_in_communicator(const struct page *page, uint32_t communicator, uint32_t root);
const struct location *peer_in_window(const struct page *page, uint32_t window, uint32_t rank);
/* The location's id, and then its group's. */
struct cell cell_of_peer(struct page *page, const struct location *peer);
struct cell cell_of_peer_group(const struct page *page);

struct cell list_of_uint32(struct page *page, size_t count, const uint32_t *numbers);
struct cell list_of_uint64(struct page *page, size_t count, const uint64_t *numbers);
struct cell list_of_strings(struct page *page, size_t count, const OTF2_StringRef *ids);
struct cell list_of_properties(struct page *page, size_t count, const OTF2_IoParadigmProperty *properties,
                               const OTF2_Type *types, const OTF2_AttributeValue *values);
struct cell list_of_ranks(struct page *page, uint32_t group);
struct cell list_of_members(struct page *page, uint32_t metric);
struct cell list_of_readings(struct page *page, uint32_t metric, size_t count, const OTF2_Type *types,
                             const OTF2_MetricValue *values);
struct cell list_of_attributes(struct page *page, size_t count, const OTF2_AttributeList *attributes);

#endif
