/* libtravert reads a trace of any format as events in order of time. See libtravert(3). */
#ifndef TRAVERT_H
#define TRAVERT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define TV_API __attribute__((visibility("default")))
#else
#define TV_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tv_trace tv_trace;
typedef struct tv_event tv_event;

/* Later versions may add kinds; pass over those that you do not know. */
enum tv_kind {
    TV_CREATE = 1,     /* the container begins */
    TV_DESTROY = 2,    /* the container ends */
    TV_PUSH = 3,       /* enters the value */
    TV_POP = 4,        /* leaves the value, which is the top of the channel's stack */
    TV_POINT = 5,      /* something without duration: a value or a number */
    TV_SAMPLE = 6,     /* counters and gauges read together, as its fields */
    TV_MESSAGE = 7,    /* from the container to the peer */
    TV_SEND = 8,       /* a send that has no receive */
    TV_RECEIVE = 9,    /* a receive that has no send, or that has fields of its own */
    TV_INTERVAL = 10,  /* with --intervals: a push and its pop in one */
    TV_COLLECTIVE = 11 /* with --collectives: the container's part in one */
};

/* The library's version, such as "0.1.0". */
TV_API const char *tv_version(void);

/* `path` is "-" for standard input. `description` is NULL to recognise the format, a format's name,
 * or a path that holds a slash or ends in ".tdl". Ask tv_error whether it worked. The result, even
 * NULL, may be given to every other call, and must be closed. */
TV_API tv_trace *tv_open(const char *path, const char *description);
/* The same with options, a word each as on the command line, and then NULL: {"--set", "dates=day-first",
 * "--intervals", NULL}. They are travert's for reading and for resources, and --intervals, --activities and
 * --collectives. They are copied. */
TV_API tv_trace *tv_open_with(const char *path, const char *const *options);
TV_API void tv_close(tv_trace *trace);

/* The next event, which lasts until the next call. NULL at the end or after an error. */
TV_API const tv_event *tv_next(tv_trace *trace);
/* The place and the cause of the failure, or NULL if there was none. */
TV_API const char *tv_error(const tv_trace *trace);
/* What was assumed, repaired or left out so far, from index 0; NULL past the last. The text lasts
 * until the next call of this function. */
TV_API const char *tv_warning(tv_trace *trace, size_t index);

/* Times are nanoseconds on the trace's own clock. Ids count from 1, and 0 is none. */
TV_API enum tv_kind tv_event_kind(const tv_event *event);
TV_API int64_t tv_event_time(const tv_event *event);
/* Of an interval; for other events, their time. */
TV_API int64_t tv_event_end(const tv_event *event);
TV_API uint32_t tv_event_container(const tv_event *event);
TV_API uint32_t tv_event_channel(const tv_event *event);
TV_API uint32_t tv_event_value(const tv_event *event);
/* Of a collective, a message, a send or a receive; 0 for other events and where unknown. */
TV_API uint32_t tv_event_communicator(const tv_event *event);
/* Of a point that has no value; otherwise 0. */
TV_API int64_t tv_event_number(const tv_event *event);

/* Of a message, a send or a receive; 0 for other events and where unknown. */
TV_API uint32_t tv_message_peer(const tv_event *event);
TV_API int64_t tv_message_size(const tv_event *event);
TV_API int64_t tv_message_tag(const tv_event *event);
/* When a message's data reached its peer; 0 for other events. */
TV_API int64_t tv_message_arrival(const tv_event *event);

/* Of a collective; NULL or 0 for other events and where unknown. The operation is "allreduce" or the like. */
TV_API const char *tv_collective_operation(const tv_event *event);
/* Counts its communicator's collectives from 1, alike in all members. */
TV_API uint64_t tv_collective_instance(const tv_event *event);
/* A container in the root's process. */
TV_API uint32_t tv_collective_root(const tv_event *event);
/* In bytes. */
TV_API int64_t tv_collective_sent(const tv_event *event);
TV_API int64_t tv_collective_received(const tv_event *event);

/* Fields are readings and attributes, from index 0. Past the last, these give 0 or NULL. */
TV_API uint32_t tv_field_channel(const tv_event *event, size_t index);
/* The nearest double, or 0 for a field that is no number. */
TV_API double tv_field_number(const tv_trace *trace, const tv_event *event, size_t index);
/* Any field as text, with numbers exact. It lasts until the next call of this function. */
TV_API const char *tv_field_text(tv_trace *trace, const tv_event *event, size_t index);

/* Definitions exist before the first event that uses them. An unknown id gives NULL or 0.
 * Strings last until the trace is closed. */
TV_API const char *tv_container_name(const tv_trace *trace, uint32_t container);
/* "node", "cpu", "application", "process", "thread", "stream", "resource" or "none". */
TV_API const char *tv_container_role(const tv_trace *trace, uint32_t container);
TV_API uint32_t tv_container_parent(const tv_trace *trace, uint32_t container);
/* The MPI rank of its process, from 0, or -1. */
TV_API int64_t tv_container_rank(const tv_trace *trace, uint32_t container);
TV_API const char *tv_channel_name(const tv_trace *trace, uint32_t channel);
/* "state", "event", "counter", "gauge" or "link". */
TV_API const char *tv_channel_kind(const tv_trace *trace, uint32_t channel);
TV_API const char *tv_channel_unit(const tv_trace *trace, uint32_t channel);
TV_API const char *tv_value_label(const tv_trace *trace, uint32_t value);
/* What a thread does in this state: "running", "waiting", "collective"... */
TV_API const char *tv_value_activity(const tv_trace *trace, uint32_t value);
TV_API uint32_t tv_communicator_size(const tv_trace *trace, uint32_t communicator);
/* The process that has this rank in it. */
TV_API uint32_t tv_communicator_member(const tv_trace *trace, uint32_t communicator, uint32_t rank);

#ifdef __cplusplus
}
#endif

#endif
