/* What events refer to: containers, channels, values and communicators.
 *
 * Each kind is numbered from 1 in order of definition, and 0 means none. A definition exists
 * before the first event that uses it, and may be amended later (a label that comes late).
 * Only the thread that pulls from a source touches its definitions while they can still change. */
#ifndef MODEL_DEFINITIONS_H
#define MODEL_DEFINITIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

/* Stands in a `number` or `colour` that the source does not give. */
#define NO_NUMBER INT64_MIN
#define NO_COLOUR (-1)

enum role {
    ROLE_NONE, /* unknown: its place in the tree decides */
    ROLE_NODE,
    ROLE_CPU,
    ROLE_APPLICATION,
    ROLE_PROCESS,
    ROLE_THREAD,
    ROLE_STREAM,   /* of an accelerator: a thread, listed after its process's others */
    ROLE_RESOURCE, /* no thread at all: a meter, a network link, a memory node */
    ROLE_COUNT,
};

enum container_flag {
    /* The source has laid it out: it keeps its place, by `number`, whether it owns data or not. */
    CONTAINER_PLACED = 1,
    /* Its data is shown on the row of its first child, if it has one. */
    CONTAINER_JOINS_CHILD = 2,
    /* The source gave no name, and `name` is made up. */
    CONTAINER_UNNAMED = 4,
};

struct container {
    const char *name; /* may repeat */
    const char *type; /* the source's class for it, or "" */
    uint32_t parent;  /* lower than its own id, or 0 at the top */
    uint32_t host;    /* the node that it runs on, where that is not an ancestor */
    enum role role;
    unsigned flags;
    int64_t number; /* an MPI rank, or a position; orders it among its like before names do */
};

/* What a thread is doing. */
enum activity {
    ACTIVITY_UNKNOWN, /* shown under the value's own label */
    ACTIVITY_IDLE,
    ACTIVITY_RUNNING,
    ACTIVITY_NOT_CREATED,
    ACTIVITY_RECEIVING,
    ACTIVITY_SENDING,
    ACTIVITY_SYNCHRONIZING,
    ACTIVITY_PROBING,
    ACTIVITY_SCHEDULING,
    ACTIVITY_WAITING,
    ACTIVITY_BLOCKED,
    ACTIVITY_POSTING_SEND,
    ACTIVITY_POSTING_RECEIVE,
    ACTIVITY_IO,
    ACTIVITY_COLLECTIVE,
    ACTIVITY_UNTRACED,
    ACTIVITY_OTHER,
    ACTIVITY_EXCHANGING,
    ACTIVITY_TRANSFER,
    ACTIVITY_INHERITED, /* says nothing: the level or the channel beneath decides */
    ACTIVITY_LAUNCHING, /* handing work to an accelerator */
    ACTIVITY_ALLOCATING,
    ACTIVITY_COUNT,
};

/* The programming model or library that a value belongs to. */
enum paradigm {
    PARADIGM_NONE, /* unknown */
    PARADIGM_USER, /* the program's own code, whatever its name suggests */
    PARADIGM_MPI,
    PARADIGM_OPENMP,
    PARADIGM_THREADS,
    PARADIGM_CUDA,
    PARADIGM_HIP,
    PARADIGM_NCCL,
    PARADIGM_IO,
    PARADIGM_COUNT,
};

/* The operations of OpenMP that writers know. */
enum construct {
    CONSTRUCT_NONE,
    CONSTRUCT_PARALLEL,
    CONSTRUCT_LOOP,
    CONSTRUCT_SECTIONS,
    CONSTRUCT_SINGLE,
    CONSTRUCT_BARRIER,
    CONSTRUCT_TASK,
    CONSTRUCT_COUNT,
};

/* The operations of CUDA, HIP and NCCL that happen on the device. Their others are calls of the host. */
enum device_work {
    WORK_NONE,
    WORK_KERNEL,
    WORK_COPY,
    WORK_ASYNC_COPY,
    WORK_COUNT,
};

/* For formats that have no record for a collective, and give its arguments as events of their own. */
enum collective_argument {
    ARGUMENT_NONE,
    ARGUMENT_SENT,
    ARGUMENT_RECEIVED,
    ARGUMENT_IS_ROOT,
    ARGUMENT_COMMUNICATOR,
    ARGUMENT_COUNT,
};

enum channel_kind {
    CHANNEL_STATE,   /* a stack in each container: push, pop, set, reset, interval */
    CHANNEL_EVENT,   /* points, and the extra fields of any event */
    CHANNEL_COUNTER, /* counts since the container's previous reading */
    CHANNEL_GAUGE,   /* a level that holds until the next reading */
    CHANNEL_LINK,    /* sends, receives and messages */
    CHANNEL_KIND_COUNT,
};

enum channel_flag {
    /* It came from a Paraver trace, and goes back to one unchanged. Only Paraver's writer reads this. */
    CHANNEL_VERBATIM = 1,
    /* Its states say outright what a thread is doing. They are no regions, and never nest. */
    CHANNEL_ACTIVITIES = 2,
    /* Links that are no messages but one-sided transfers: RMA and GPU copies. */
    CHANNEL_ONE_SIDED = 4,
    /* The source gave no name, and `name` is made up. */
    CHANNEL_UNNAMED = 8,
    /* Its points' numbers, or its fields' integers, are communicator ids. */
    CHANNEL_COMMUNICATORS = 16,
    /* A second view of states that another channel holds, made up by the description. */
    CHANNEL_DERIVED = 32,
    /* It and its values are known by their numbers, and names are only labels. */
    CHANNEL_CODED = 64,
    /* Its states are the program's functions or phases. */
    CHANNEL_REGIONS = 128,
    /* Links from a host's call to the device's work that it caused. */
    CHANNEL_LAUNCHES = 256,
    /* The trace states its links' requests, so an end that has none is blocking. */
    CHANNEL_REQUESTS = 512,
};

struct channel {
    const char *name;
    const char *unit;        /* or "" */
    const char *description; /* or "" */
    const char *identity;    /* a hardware counter's bare name, such as PAPI_TOT_INS, or "" */
    enum channel_kind kind;
    enum collective_argument argument;
    unsigned flags;
    int64_t number;    /* its code; unless it is coded, only a wish to formats that number channels */
    int32_t precision; /* its integers stand for so many decimals; -1 if unstated */
    int32_t colour;    /* 0xRRGGBB */
    /* A row's activity is that of its open state of highest priority, leaving out priority 0 and inherited
     * activities. With no such state it is the `outside` of the row's highest channel that has one, or idle.
     */
    uint32_t priority;
    enum activity outside;
};

enum value_flag {
    VALUE_WIRING = 1,  /* links with this value describe a network and carry no message */
    VALUE_UNNAMED = 2, /* the source gave no label, and `label` is its number */
};

struct value {
    const char *label; /* may repeat */
    uint32_t channel;
    unsigned flags;
    int64_t number; /* the source's own */
    int32_t colour;
    enum activity activity;
    enum paradigm paradigm;
    /* Which call, construct, kernel or copy of its paradigm: "MPI_Isend", "loop", "kernel"; or "". */
    const char *operation;
};

enum construct value_construct(const struct value *value);
enum device_work value_device_work(const struct value *value);
/* Its own, or else what its work on a device implies. */
enum activity value_activity(const struct value *value);

/* Among codes, 0 is no value: it ends the one before. */
static inline bool value_is_end(const struct channel *channel, const struct value *value)
{
    return (channel->flags & (CHANNEL_CODED | CHANNEL_ACTIVITIES)) == CHANNEL_CODED && value->number == 0;
}

struct communicator {
    const char *name;
    uint32_t application;    /* a container, or 0 */
    int64_t number;          /* the source's own */
    const uint32_t *members; /* processes by rank; 0 where the source names none that exists */
    uint32_t member_count;
    /* An intercommunicator has no members. It joins two communicators, by their source's
     * numbers, each with a leader. */
    bool joins;
    int64_t sides[2], leaders[2];
};

enum trace_flag {
    TRACE_HAS_START = 1,
    TRACE_HAS_END = 2,
    TRACE_HAS_EPOCH = 4,
    TRACE_SCATTERED = 8, /* some events of a stack will come long after their time */
};

/* Facts about the whole trace. Times are on the events' clock. */
struct trace_facts {
    unsigned flags;
    int64_t start;      /* where the trace begins; without it, or if that is earlier, at its first event */
    int64_t end;        /* the trace lasts at least until here */
    int64_t epoch;      /* time 0 of the events' clock, in nanoseconds since 1970 */
    uint64_t whole;     /* the same in all shards, or filtered parts, of one trace; otherwise 0 */
    const char *format; /* the name of what was read, for people only */
};

/* Widens the span of a trace's events to the start and the end that it states. */
static inline void facts_widen_span(const struct trace_facts *facts, int64_t *first, int64_t *last)
{
    if (facts->flags & TRACE_HAS_START && facts->start < *first)
        *first = facts->start;
    if (facts->flags & TRACE_HAS_END && facts->end > *last)
        *last = facts->end;
}

enum definition_kind {
    DEFINITION_FACTS,
    DEFINITION_CONTAINER,
    DEFINITION_CHANNEL,
    DEFINITION_VALUE,
    DEFINITION_COMMUNICATOR,
};

struct definition_change {
    enum definition_kind kind;
    uint32_t id;
};

/* For whoever shows the definitions to other threads while they may still change. Embed it first. */
struct watcher {
    void (*before_change)(struct watcher *watcher);
    struct watcher *next;
};

/* Arrays are indexed by id, so each holds count + 1 items; item 0 is a blank. They move as they
 * grow. Strings and member lists never move. */
struct definitions {
    struct trace_facts facts;
    struct container *containers;
    struct channel *channels;
    struct value *values;
    struct communicator *communicators;
    uint32_t container_count, channel_count, value_count, communicator_count;

    /* Every addition and amendment in order, for whoever passes definitions on as they come. */
    struct definition_change *changes;
    size_t change_count;

    struct watcher *watchers;

    size_t container_capacity, channel_capacity, value_capacity, communicator_capacity, change_capacity;
    struct arena arena;
};

void definitions_watch(struct definitions *definitions, struct watcher *watcher);
void definitions_unwatch(struct definitions *definitions, struct watcher *watcher);

/* The process that a container is or lies in; without one, the container itself. */
static inline uint32_t process_of(const struct definitions *definitions, uint32_t container)
{
    uint32_t at = container;
    while (at && definitions->containers[at].role != ROLE_PROCESS)
        at = definitions->containers[at].parent;
    return at ? at : container;
}

/* The MPI rank of a container's process, or NO_NUMBER. Where the source places processes, it counts from 1.
 */
static inline int64_t process_rank(const struct definitions *definitions, uint32_t container)
{
    const struct container *process = &definitions->containers[process_of(definitions, container)];
    int64_t first = process->flags & CONTAINER_PLACED ? 1 : 0;
    return process->role == ROLE_PROCESS && process->number >= first ? process->number - first : NO_NUMBER;
}

/* The stated limits. Ids stay below 2^24, so that they can share a word with other things. */
enum {
    CONTAINER_LIMIT = (1 << 24) - 1,
    CONTAINER_DEPTH_LIMIT = 1024,
    CHANNEL_LIMIT = (1 << 24) - 1,
    VALUE_LIMIT = (1 << 24) - 1,
    COMMUNICATOR_LIMIT = (1 << 24) - 1,
    MEMBER_LIMIT = (1 << 24) - 1,     /* of one communicator */
    NAME_LENGTH_LIMIT = 1 << 20,      /* in bytes, of any string */
    DEFINITION_CHANGE_LIMIT = 1 << 27 /* additions and amendments together */
};

/* Start a new definition from these: empty strings, no number, no colour, no precision. */
extern const struct container blank_container;
extern const struct channel blank_channel;
extern const struct value blank_value;
extern const struct communicator blank_communicator;

struct definitions *definitions_create(struct error *error);
void definitions_destroy(struct definitions *definitions);

/* With `id` 0 these add a definition, and otherwise amend one, unless nothing differs. They copy
 * what it points to, check its references and the stated limits, and return the id or 0. */
uint32_t define_container(struct definitions *definitions, uint32_t id, const struct container *container,
                          struct error *error);
uint32_t define_channel(struct definitions *definitions, uint32_t id, const struct channel *channel,
                        struct error *error);
uint32_t define_value(struct definitions *definitions, uint32_t id, const struct value *value,
                      struct error *error);
uint32_t define_communicator(struct definitions *definitions, uint32_t id,
                             const struct communicator *communicator, struct error *error);
MUST_CHECK int define_facts(struct definitions *definitions, const struct trace_facts *facts,
                            struct error *error);

/* The words that descriptions and the text form use: each enumerator's, in lower case and
 * without its prefix. */
extern const char *const role_names[ROLE_COUNT];
extern const char *const activity_names[ACTIVITY_COUNT];
extern const char *const construct_names[CONSTRUCT_COUNT];
extern const char *const paradigm_names[PARADIGM_COUNT];
extern const char *const argument_names[ARGUMENT_COUNT];
extern const char *const channel_kind_names[CHANNEL_KIND_COUNT];

#endif
