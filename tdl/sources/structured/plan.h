/* What a description wants of a structured source: a tree of the paths of its records, and for each kind of
 * object that those lead to, a tree of the paths of its fields. */
#ifndef TDL_SOURCES_STRUCTURED_PLAN_H
#define TDL_SOURCES_STRUCTURED_PLAN_H

#include "base/bits.h"
#include "tdl/program.h"

enum { PATH_BUCKETS = 32, NO_SLOT = -1 };

/* What is wanted of a value. */
enum {
    WANTS_ENTRY = 1,
    WANTS_VALUE = 2,
    WANTS_MEMBERS = 4,
    /* Only with wire types: the message that the bytes decompress to, and the numbers that they pack. */
    WANTS_DECOMPRESSED = 8,
    WANTS_VARINTS = 16,
    WANTS_FIXED_32 = 32,
    WANTS_FIXED_64 = 64,
};

#define DECOMPRESSED_STEP "$decompressed"

/* One step of any number of paths. */
struct path_node {
    struct text key;
    uint64_t index;
    struct path_node *next; /* in a bucket of members, or among the elements */
    struct path_node *members[PATH_BUCKETS], *elements;
    struct path_node *any_member, *any_element, *any_depth;
    bool is_any_depth, has_wildcards;
    unsigned wants;

    int slot;       /* that takes the value here */
    uint64_t users; /* the candidates that want anything from here down */
    struct constant_test *tests;
    struct opening *openings;
};

/* Lets a candidate be ruled out as soon as its constant is read, so that its other fields are skipped. */
struct constant_test {
    const struct expression *constants; /* all text */
    uint64_t user;
    struct constant_test *next;
};

/* A record, or a row of a list, begins at a node. */
struct opening {
    struct object_plan *object;
    bool takes_arrays, takes_attributes;
    struct opening *next;
};

/* Where a field finds its value: in the first of its slots that is filled, or in a list. */
struct binding {
    const struct field_plan *field;
    const struct expression *paths;
    int *slots;
    size_t slot_count;
    int list;
    bool is_plain;             /* a single cell, with nothing to compare */
    enum cell_kind whole_kind; /* that a whole number from 0 on becomes as it is, if there is one */
};

/* A record that an object may be. A row has one candidate. */
struct candidate {
    const struct record_plan *record; /* for a row, the one that has the list */
    uint32_t record_index;
    struct binding *bindings;
    size_t binding_count;
    bool yields; /* it is meant for values at the top that hold no records themselves */
};

struct object_plan {
    struct path_node root;
    struct candidate *candidates;
    size_t candidate_count;
    int slot_count, list_count, key_slot;

    /* Of a row. */
    int list;
    uint64_t user;
    struct text *taken_keys; /* by other fields, which `others` leaves to them */
    size_t taken_key_count;
};

/* Candidates past the 63rd share a bit, and are never ruled out early. */
static inline uint64_t candidate_bit(size_t index)
{
    return UINT64_C(1) << (index < 63 ? index : 63);
}

static inline size_t path_bucket(struct text key)
{
    if (key.length == 0)
        return 0;
    return (5 * key.length + 3 * (size_t)(unsigned char)key.bytes[0] +
            (unsigned char)key.bytes[key.length - 1]) %
           PATH_BUCKETS;
}

/* Most keys are short enough to need no call. */
static inline bool path_has_key(const struct path_node *node, struct text key)
{
    if (node->key.length != key.length)
        return false;
    return key.length <= 8 ? load_up_to_8(node->key.bytes, key.length) == load_up_to_8(key.bytes, key.length)
                           : text_equals(node->key, key);
}

static inline struct path_node *path_member(const struct path_node *node, struct text key)
{
    struct path_node *member = node->members[path_bucket(key)];
    while (member && !path_has_key(member, key))
        member = member->next;
    return member;
}

#endif
