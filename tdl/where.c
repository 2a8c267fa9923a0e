#include "tdl/where.h"

#include <stdlib.h>

#include "tdl/predicate.h"

enum { KIND, CONTAINER, PARENT, CHANNEL, VALUE, NUMBER, TIME, DURATION, SIZE, TAG, PEER, FIELD_COUNT };

static const struct predicate_field fields[FIELD_COUNT] = {
    [KIND] = {"kind", true},       [CONTAINER] = {"container", true}, [PARENT] = {"parent", true},
    [CHANNEL] = {"channel", true}, [VALUE] = {"value", true},         [NUMBER] = {"number", false},
    [TIME] = {"time", false},      [DURATION] = {"duration", false},  [SIZE] = {"size", false},
    [TAG] = {"tag", false},        [PEER] = {"peer", true},
};

static const unsigned aspects[FIELD_COUNT] = {
    [CONTAINER] = ASPECT_CONTAINER, [PARENT] = ASPECT_CONTAINER, [CHANNEL] = ASPECT_CHANNEL,
    [VALUE] = ASPECT_VALUE,         [NUMBER] = ASPECT_VALUE,     [TIME] = ASPECT_TIME,
    [DURATION] = ASPECT_DURATION,   [SIZE] = ASPECT_LINK,        [TAG] = ASPECT_LINK,
    [PEER] = ASPECT_LINK,
};

struct where {
    struct criterion criterion;
    struct predicate *predicate;
    struct predicate_argument arguments[FIELD_COUNT];
    unsigned read[FIELD_COUNT]; /* the fields that the expression names */
    size_t read_count;
};

static struct predicate_argument name_if(bool present, const char *name)
{
    return (struct predicate_argument){.missing = !present, .text = text_of(name)};
}

static struct predicate_argument integer_if(bool present, int64_t integer)
{
    return (struct predicate_argument){.missing = !present, .integer = integer};
}

static struct predicate_argument argument_of(const struct subject *subject, unsigned field)
{
    const struct definitions *definitions = subject->definitions;
    const struct container *containers = definitions->containers;
    uint32_t parent = containers[subject->container].parent;
    switch (field) {
    case KIND:
        return name_if(true, channel_kind_names[subject->kind]);
    case CONTAINER:
        return name_if(true, containers[subject->container].name);
    case PARENT:
        return name_if(parent, containers[parent].name);
    case CHANNEL:
        return name_if(subject->channel, definitions->channels[subject->channel].name);
    case VALUE:
        return subject->text.bytes ? (struct predicate_argument){.text = subject->text}
                                   : name_if(subject->value, definitions->values[subject->value].label);
    case NUMBER:
        return integer_if(subject->has_number, subject->number);
    case TIME:
        return integer_if(true, subject->time);
    case DURATION:
        return integer_if(subject->has_duration, subject->duration);
    case SIZE:
        return integer_if(subject->link, subject->link ? subject->link->size : 0);
    case TAG:
        return integer_if(subject->link, subject->link ? subject->link->tag : 0);
    default:
        return name_if(subject->peer, containers[subject->peer].name);
    }
}

static int where_holds(struct criterion *criterion, const struct subject *subject, struct error *error)
{
    struct where *where = (struct where *)criterion;
    for (size_t i = 0; i < where->read_count; i++)
        where->arguments[where->read[i]] = argument_of(subject, where->read[i]);
    return predicate_holds(where->predicate, where->arguments, error);
}

static void where_destroy(struct criterion *criterion)
{
    predicate_destroy(((struct where *)criterion)->predicate);
    free(criterion);
}

struct criterion *where_compile(const char *label, const char *expression, struct error *error)
{
    struct where *where = calloc(1, sizeof *where);
    if (!where) {
        fail_memory(error);
        return NULL;
    }
    where->criterion = (struct criterion){.holds = where_holds, .destroy = where_destroy};
    where->predicate = predicate_compile(label, expression, fields, FIELD_COUNT, error);
    if (!where->predicate) {
        free(where);
        return NULL;
    }
    for (unsigned field = 0; field < FIELD_COUNT; field++) {
        where->arguments[field].missing = true;
        if (predicate_reads(where->predicate, field)) {
            where->read[where->read_count++] = field;
            where->criterion.aspects |= aspects[field];
        }
    }
    return &where->criterion;
}
