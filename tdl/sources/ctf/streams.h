/* The streams of CTF traces, through libbabeltrace2. Only the decoder's process uses this, and its end frees
 * everything. */
#ifndef TDL_SOURCES_CTF_STREAMS_H
#define TDL_SOURCES_CTF_STREAMS_H

#include <babeltrace2/babeltrace.h>

#include "tdl/sources/files.h"

/* A trace, which is in several folders if its session was rotated. */
struct ctf_trace {
    struct ctf_trace *next;
    struct file_list folders; /* absolute */
    const char *uuid;         /* or NULL */
    bt_graph *graph;
    struct ctf_stream *streams, *wanted;
    size_t stream_count;
};

struct ctf_stream {
    struct ctf_trace *trace;
    bt_self_component_port_input *port;
    bt_message_iterator *iterator;
    bt_message_iterator_next_status status;
    const bt_error *fault;
    bt_message_array_const messages;
    uint64_t message_count, taken;

    /* These are the caller's. The name starts as the stream's path, or its number if it has one. */
    const char *name;
    const bt_message *message;
    int64_t time, event_count;
};

/* Loads the library's plugin, and groups the folders of these `metadata` files. */
MUST_CHECK int ctf_traces_find(const struct file_list *metadata, struct ctf_trace **traces,
                               struct error *error);
/* A failure sets `culprit` to the path of the file at fault. A lack of support gives -2. It may be tried
 * again. */
MUST_CHECK int ctf_trace_open(struct ctf_trace *trace, char **culprit, struct error *error);
/* Gives 1 and a reference to the next message, 0 at the end, or -1. */
MUST_CHECK int ctf_stream_next(struct ctf_stream *stream, const bt_message **message, struct error *error);

#endif
