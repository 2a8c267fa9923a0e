#include "analysis/stats/waits.h"

#include <stdlib.h>

#include "analysis/stats/instances.h"
#include "analysis/stats/useful_time.h"
#include "model/spell.h"
#include "stages/nest/schedule.h"

enum { COMPLETION_LIMIT = 1 << 20, RECENT_CALLS = 2048, RECENT_CALLS_OF_A_ROW = 4, LOOK_BACK_LIMIT = 64 };

enum call_kind { CALL_NONE, CALL_RECEIVE, CALL_PROBE, CALL_COLLECTIVE };

/* Whom a member of a collective needs. */
enum need {
    NEED_NOBODY,
    NEED_ROOT,
    NEED_ALL,
    NEED_UNKNOWN, /* so it is taken to wait for those that come while it is there */
};

struct call_type {
    uint8_t kind, operation;
};

struct call {
    int64_t entry, exit;
    int64_t first_message;  /* of a probe: when the one that it finds arrives */
    struct arrival awaited; /* the latest partner so far */
    enum tally_kind reason; /* for which it waits for that one */
    uint32_t value, region; /* `value` is 0 where there is no call */
    uint32_t instance;      /* that it holds, or 0 */
    uint32_t row;
    uint64_t previous; /* the number of the call that its thread left before, or 0 */
    enum need need;
    bool assumes_world;
};

/* What is known so far of the collective that a thread enters at this instant. */
struct gathered {
    uint32_t row; /* or NO_ROW */
    struct joining joining;
    bool has_communicator, lacks_root;
};

struct waits {
    const struct rows *rows;
    const struct definitions *definitions;
    const struct regions *regions;
    struct tallier *tallier;
    struct call_type *types; /* by value */
    struct call *open;       /* by row */
    /* A ring of the calls that were left last, numbered from 1. They are kept because a partner's event can
     * come later: at the same instant, or by a clock that is ahead. */
    struct call *recent;
    uint64_t recent_size, left_count; /* the size is a power of two */

    struct instances instances;
    struct gathered gathered;

    /* Messages and collectives that will complete in a call, which is only known then. A deadline's key has
     * the time, the row, and a message's sender or a collective's need. Its serial is when the message was
     * sent, and its track the collective's instance. */
    struct schedule completions;
    uint64_t dropped;
    bool assumes_world;
};

static struct call_type type_of(const struct definitions *definitions, const struct value *value,
                                bool has_mpi)
{
    bool is_mpi = value->paradigm == PARADIGM_MPI;
    enum collective_operation operation = is_mpi ? collective_of_call(value->operation) : COLLECTIVE_UNKNOWN;
    if (operation != COLLECTIVE_UNKNOWN && operation < COLLECTIVE_CREATE_HANDLE) {
        bool blocks = value->operation[strlen("MPI_")] != 'I';
        return (struct call_type){blocks ? CALL_COLLECTIVE : CALL_NONE, (uint8_t)operation};
    }
    if (!is_mpi && value->activity == ACTIVITY_COLLECTIVE &&
        !(definitions->channels[value->channel].flags & CHANNEL_ACTIVITIES))
        return (struct call_type){CALL_COLLECTIVE, COLLECTIVE_UNKNOWN};
    if (strcmp(value->operation, "MPI_Probe") == 0 || strcmp(value->operation, "MPI_Mprobe") == 0)
        return (struct call_type){CALL_PROBE, COLLECTIVE_UNKNOWN};
    bool receives = value->activity == ACTIVITY_RECEIVING || value->activity == ACTIVITY_WAITING ||
                    value->activity == ACTIVITY_EXCHANGING;
    return (struct call_type){receives && is_mpi == has_mpi ? CALL_RECEIVE : CALL_NONE, COLLECTIVE_UNKNOWN};
}

struct waits *waits_create(const struct rows *rows, const struct definitions *definitions,
                           const struct regions *regions, struct tallier *tallier)
{
    struct waits *waits = malloc(sizeof *waits);
    if (!waits)
        return NULL;
    *waits = (struct waits){.rows = rows,
                            .definitions = definitions,
                            .regions = regions,
                            .tallier = tallier,
                            .types = calloc((size_t)definitions->value_count + 1, sizeof *waits->types),
                            .open = calloc((size_t)rows->count + 1, sizeof *waits->open),
                            .recent_size = RECENT_CALLS,
                            .instances.is_cut = true,
                            .gathered.row = NO_ROW};
    while (waits->recent_size < (uint64_t)rows->count * RECENT_CALLS_OF_A_ROW)
        waits->recent_size *= 2;
    waits->recent = calloc(waits->recent_size, sizeof *waits->recent);
    if (!waits->types || !waits->open || !waits->recent) {
        waits_destroy(waits);
        return NULL;
    }
    bool has_mpi = survey_has_mpi(rows->survey, definitions, 0);
    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        waits->types[id] = type_of(definitions, &definitions->values[id], has_mpi);
        if (rows->survey->values_used[id] && call_starts_mpi(&definitions->values[id]))
            waits->instances.is_cut = false;
    }
    return waits;
}

void waits_destroy(struct waits *waits)
{
    if (!waits)
        return;
    free(waits->types);
    free(waits->open);
    free(waits->recent);
    instances_release(&waits->instances);
    schedule_release(&waits->completions);
    free(waits);
}

static void await(struct call *call, struct arrival partner, enum tally_kind reason)
{
    if (partner.container && partner.time > call->awaited.time) {
        call->awaited = partner;
        call->reason = reason;
    }
}

static void await_members(struct waits *waits, struct call *call, uint32_t index, enum need need)
{
    const struct instance *instance = &waits->instances.items[index];
    if (call && need != NEED_NOBODY)
        await(call, need == NEED_ROOT ? instance->root : instance->latest, TALLY_COLLECTIVE_WAIT);
    instances_let_go(&waits->instances, index);
}

static int tally_call(struct waits *waits, struct call *call)
{
    if (call->instance)
        await_members(waits, call, call->instance, call->need);
    int64_t time = (call->awaited.time < call->exit ? call->awaited.time : call->exit) - call->entry;
    if (time <= 0)
        return 0;
    waits->assumes_world |= call->assumes_world;
    const struct rows *rows = waits->rows;
    uint32_t cause = rows->items[rows->row_of[call->awaited.container]].container;
    struct tally_key key = {
        call->reason, {call->value}, call->region, rows->items[call->row].container, cause};
    return tally_add(waits->tallier, key, 1, time);
}

static int expect_completion(struct waits *waits, struct deadline deadline)
{
    if (waits->completions.count < COMPLETION_LIMIT)
        return schedule_add(&waits->completions, deadline);
    waits->dropped++;
    if (deadline.track)
        instances_let_go(&waits->instances, deadline.track);
    return 0;
}

/* The first of a thread's calls that includes `time`, or NULL. */
static struct call *call_at(const struct waits *waits, uint32_t row, int64_t time)
{
    struct call *call = &waits->open[row];
    for (int steps = 0;
         steps < LOOK_BACK_LIMIT && call->previous && waits->left_count - call->previous < waits->recent_size;
         steps++) {
        struct call *earlier = &waits->recent[call->previous & (waits->recent_size - 1)];
        if (earlier->exit < time)
            break;
        call = earlier;
    }
    return call->value && call->entry <= time ? call : NULL;
}

static void complete(struct waits *waits, struct deadline deadline)
{
    struct call *call = call_at(waits, key_container(deadline.key), deadline.key.time);
    if (deadline.track)
        await_members(waits, call, deadline.track, key_position(deadline.key));
    else if (call && waits->types[call->value].kind == CALL_RECEIVE)
        await(call, (struct arrival){(int64_t)deadline.serial, key_position(deadline.key)},
              TALLY_LATE_SENDER);
}

static enum need need_of(const struct gathered *gathered)
{
    enum collective_operation operation = gathered->joining.operation;
    if (!gathered->has_communicator)
        return NEED_UNKNOWN;
    if (!collective_has_root(operation) || gathered->lacks_root)
        return collective_synchronizes(operation) ? NEED_ALL : NEED_UNKNOWN;
    if (operation == COLLECTIVE_BCAST || operation == COLLECTIVE_SCATTER || operation == COLLECTIVE_SCATTERV)
        return gathered->joining.is_root ? NEED_NOBODY : NEED_ROOT;
    return gathered->joining.is_root ? NEED_ALL : NEED_NOBODY;
}

static int end_gathering(struct waits *waits)
{
    struct gathered *gathered = &waits->gathered;
    struct joining *joining = &gathered->joining;
    if (gathered->row == NO_ROW)
        return 0;
    struct call *call = &waits->open[gathered->row];
    gathered->row = NO_ROW;
    if (!joining->operation)
        joining->operation = waits->types[call->value].operation;
    if (waits->types[call->value].kind != CALL_COLLECTIVE || call->entry != joining->arrival.time ||
        call->instance || !joining->operation || joining->operation >= COLLECTIVE_CREATE_HANDLE)
        return 0;
    call->need = need_of(gathered);
    call->assumes_world = !gathered->has_communicator;
    call->instance = instances_join(&waits->instances, joining);
    return call->instance ? 0 : -1;
}

static struct gathered nothing_gathered(const struct waits *waits, uint32_t row, const struct event *event)
{
    const struct row *thread = &waits->rows->items[row];
    return (struct gathered){.row = row,
                             .joining = {.application = thread->application,
                                         .task = thread->task,
                                         .blocks = true,
                                         .arrival = {event->time, event->container}}};
}

/* A call's entry and its arguments come in any order. */
static int begin_gathering(struct waits *waits, uint32_t row, const struct event *event)
{
    if (waits->gathered.row == row)
        return 0;
    if (end_gathering(waits))
        return -1;
    waits->gathered = nothing_gathered(waits, row, event);
    return 0;
}

int waits_advance(struct waits *waits, int64_t time)
{
    if (waits->gathered.row != NO_ROW && end_gathering(waits))
        return -1;
    while (schedule_is_due(&waits->completions, key_of(time, 0, 0)))
        complete(waits, schedule_take(&waits->completions));
    return 0;
}

static int leave_call(struct waits *waits, uint32_t row, int64_t time)
{
    struct call *open = &waits->open[row];
    bool is_collective = waits->types[open->value].kind == CALL_COLLECTIVE;
    if (is_collective && open->entry == time && end_gathering(waits))
        return -1;
    struct call call = *open;
    call.exit = time;
    open->value = 0;
    if (call.instance && time < waits->instances.items[call.instance].first_exit)
        waits->instances.items[call.instance].first_exit = time;
    if (time == call.entry)
        return tally_call(waits, &call);
    if (call.instance && call.need == NEED_UNKNOWN) {
        if (expect_completion(waits, (struct deadline){key_of(time, row, call.need), 0, call.instance, 0}))
            return -1;
        call.instance = 0;
    }
    open->previous = ++waits->left_count;
    struct call *oldest = &waits->recent[open->previous & (waits->recent_size - 1)];
    int status = tally_call(waits, oldest);
    *oldest = call;
    return status;
}

/* A call within another ends the outer one's waiting. */
int waits_follow_state(struct waits *waits, uint32_t row, const struct event *event)
{
    enum call_kind kind = waits->types[event->value].kind;
    if (kind == CALL_NONE)
        return 0;
    struct call *call = &waits->open[row];
    if (event->kind == EVENT_POP)
        return call->value == event->value ? leave_call(waits, row, event->time) : 0;
    if (call->value && leave_call(waits, row, event->time))
        return -1;
    *call = (struct call){.entry = event->time,
                          .first_message = INT64_MAX,
                          .awaited.time = event->time,
                          .value = event->value,
                          .row = row,
                          .previous = call->previous,
                          .region = regions_innermost(waits->regions, row)};
    return kind == CALL_COLLECTIVE ? begin_gathering(waits, row, event) : 0;
}

static int follow_message(struct waits *waits, const struct event *event)
{
    const struct link *link = event_link(event);
    uint32_t row = waits->rows->row_of[link->peer];
    if (row == NO_ROW || waits->definitions->values[event->value].flags & VALUE_WIRING ||
        waits->definitions->channels[event->channel].flags & (CHANNEL_ONE_SIDED | CHANNEL_LAUNCHES))
        return 0;
    int64_t arrival = link->arrival.physical;
    /* What a probe finds is received in a later call. */
    struct call *call = call_at(waits, row, arrival < event->time ? arrival : event->time);
    if (call && waits->types[call->value].kind == CALL_PROBE && arrival < call->first_message) {
        call->first_message = arrival;
        await(call, (struct arrival){event->time, event->container}, TALLY_LATE_SENDER);
    }
    if (!call || waits->types[call->value].kind != CALL_RECEIVE || event->time <= call->entry)
        return 0;
    return expect_completion(
        waits, (struct deadline){key_of(arrival, row, event->container), (uint64_t)event->time, 0, 0});
}

static int follow_collective(struct waits *waits, uint32_t row, const struct event *event)
{
    const struct definitions *definitions = waits->definitions;
    const struct collective *collective = event_collective(event);
    struct gathered own = nothing_gathered(waits, row, event);
    own.joining.communicator = collective->communicator;
    own.joining.operation = collective->operation;
    own.joining.is_root =
        process_of(definitions, collective->root) == process_of(definitions, event->container);
    own.joining.blocks = !collective->request;
    own.has_communicator = collective->communicator != 0;
    own.lacks_root = !collective->root;
    if (own.joining.blocks) {
        int status = begin_gathering(waits, row, event);
        waits->gathered = own;
        return status;
    }
    uint32_t completer = collective->completer ? waits->rows->row_of[collective->completer] : row;
    if (!collective->operation || collective->operation >= COLLECTIVE_CREATE_HANDLE || completer == NO_ROW)
        return 0;
    uint32_t instance = instances_join(&waits->instances, &own.joining);
    int64_t end = event->time + collective->delay + (collective->duration > 0 ? collective->duration : 0);
    return instance ? expect_completion(
                          waits, (struct deadline){key_of(end, completer, need_of(&own)), 0, instance, 0})
                    : -1;
}

static int follow_argument(struct waits *waits, uint32_t row, const struct event *event, struct field field)
{
    enum collective_argument argument = waits->definitions->channels[field.channel].argument;
    if ((argument != ARGUMENT_COMMUNICATOR && argument != ARGUMENT_IS_ROOT) || field.type == FIELD_TEXT)
        return 0;
    if (begin_gathering(waits, row, event))
        return -1;
    int64_t number =
        field.type == FIELD_VALUE ? waits->definitions->values[field.number].number : field.number;
    if (argument == ARGUMENT_IS_ROOT) {
        waits->gathered.joining.is_root = number != 0;
    } else {
        waits->gathered.joining.communicator = (uint32_t)number + 1;
        waits->gathered.has_communicator = true;
    }
    return 0;
}

int waits_follow_event(struct waits *waits, uint32_t row, const struct event *event)
{
    if (event->kind == EVENT_MESSAGE)
        return follow_message(waits, event);
    if (event->kind == EVENT_COLLECTIVE)
        return follow_collective(waits, row, event);
    if (event->kind != EVENT_POINT)
        return 0;
    for (size_t i = 0; i < event->field_count; i++) {
        if (follow_argument(waits, row, event, event_fields(event)[i]))
            return -1;
    }
    return follow_argument(waits, row, event, point_as_field(event));
}

int waits_finish(struct waits *waits, struct report *report)
{
    report_count(report, FINDING_LEFT_OUT,
                 "messages and collectives are too many at once to follow, and cause no waiting time",
                 waits->dropped, NULL);
    if (waits_advance(waits, INT64_MAX))
        return -1;
    for (size_t i = 0; i < waits->recent_size; i++) {
        if (tally_call(waits, &waits->recent[i]))
            return -1;
    }
    return 0;
}

bool waits_assume_world(const struct waits *waits)
{
    return waits->assumes_world;
}
