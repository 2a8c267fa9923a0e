/* Each trace has a graph of its own, whose sink has a port for each stream. The library's own muxer would
 * stop at the first damaged stream, and refuses traces whose clocks are not declared to be the same. */
#include "tdl/sources/ctf/streams.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "io/path.h"

static const bt_component_class_source *source_class;
static bt_component_class_sink *sink_class;

static struct ctf_trace *trace_of(bt_self_component_sink *sink)
{
    return bt_self_component_get_data(bt_self_component_sink_as_self_component(sink));
}

static bt_component_class_initialize_method_status add_ports(bt_self_component_sink *sink,
                                                             bt_self_component_sink_configuration *unused,
                                                             const bt_value *parameters, void *data)
{
    (void)unused, (void)parameters;
    struct ctf_trace *trace = data;
    bt_self_component_set_data(bt_self_component_sink_as_self_component(sink), trace);
    for (size_t i = 0; i < trace->stream_count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%zu", i);
        trace->streams[i].trace = trace;
        if (bt_self_component_sink_add_input_port(sink, name, NULL, &trace->streams[i].port))
            return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
    }
    return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

/* A failure is kept from the graph, which would refuse to go on with the other streams. */
static bt_component_class_sink_consume_method_status fetch_messages(bt_self_component_sink *sink)
{
    struct ctf_stream *stream = trace_of(sink)->wanted;
    if (stream->iterator ||
        !bt_message_iterator_create_from_sink_component(sink, stream->port, &stream->iterator))
        stream->status =
            bt_message_iterator_next(stream->iterator, &stream->messages, &stream->message_count);
    stream->fault = bt_current_thread_take_error();
    return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_OK;
}

/* The first cause, without the addresses of the library's objects. */
static int explain(const bt_error *fault, struct error *error)
{
    const char *message = fault && bt_error_get_cause_count(fault)
                              ? bt_error_cause_get_message(bt_error_borrow_cause_by_index(fault, 0))
                              : "it cannot be decoded";
    struct buffer cause = {0};
    while (*message) {
        size_t length = strcspn(message, " \n");
        if (text_find((struct text){message, length}, text_of("addr=0x")) < 0)
            buffer_printf(&cause, "%s%.*s", cause.length ? " " : "", (int)length, message);
        message += length + (message[length] != '\0');
    }
    while (cause.length && strchr(".,: ", cause.bytes[cause.length - 1]))
        cause.length--;
    fail(error, "Babeltrace: %.500s", buffer_string(&cause));
    buffer_release(&cause);
    return -1;
}

int ctf_stream_next(struct ctf_stream *stream, const bt_message **message, struct error *error)
{
    if (stream->taken == stream->message_count) {
        stream->trace->wanted = stream;
        stream->taken = 0;
        stream->status = BT_MESSAGE_ITERATOR_NEXT_STATUS_ERROR;
        if (bt_graph_run_once(stream->trace->graph))
            return explain(bt_current_thread_take_error(), error);
        if (stream->status)
            return stream->status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END ? 0 : explain(stream->fault, error);
    }
    *message = stream->messages[stream->taken++];
    return 1;
}

static int connect_streams(struct ctf_trace *trace)
{
    const bt_component_source *source = NULL;
    const bt_component_sink *sink = NULL;
    bt_value *parameters = bt_value_map_create(), *inputs = NULL;
    bt_graph_put_ref(trace->graph);
    trace->graph = bt_graph_create(bt_get_maximal_mip_version());
    if (!parameters || !trace->graph || bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs))
        return -1;
    for (size_t i = 0; i < trace->folders.count; i++)
        if (bt_value_array_append_string_element(inputs, trace->folders.paths[i]))
            return -1;
    if (bt_graph_add_source_component(trace->graph, source_class, "source", parameters, BT_LOGGING_LEVEL_NONE,
                                      &source))
        return -1;
    trace->stream_count = bt_component_source_get_output_port_count(source);
    trace->streams = calloc(trace->stream_count + 1, sizeof *trace->streams);
    if (!trace->streams || bt_graph_add_sink_component_with_initialize_method_data(
                               trace->graph, sink_class, "sink", NULL, trace, BT_LOGGING_LEVEL_NONE, &sink))
        return -1;
    for (size_t i = 0; i < trace->stream_count; i++) {
        const bt_port_output *port = bt_component_source_borrow_output_port_by_index_const(source, i);
        const char *name = bt_port_get_name(bt_port_output_as_port_const(port)), *bar = strrchr(name, '|');
        trace->streams[i].name = bar && bar[1] == ' ' ? bar + 2 : name;
        if (bt_graph_connect_ports(trace->graph, port,
                                   bt_component_sink_borrow_input_port_by_index_const(sink, i), NULL))
            return -1;
    }
    return 0;
}

/* It starts with a record separator, or is in packets whose header has the version. */
static bool is_ctf_2(const char *metadata)
{
    enum { MAJOR_VERSION_OFFSET = 35 };
    unsigned char head[MAJOR_VERSION_OFFSET + 1] = {0};
    FILE *file = fopen(metadata, "rb");
    size_t length = file ? fread(head, 1, sizeof head, file) : 0;
    if (file)
        (void)fclose(file);
    return length && (head[0] == 0x1e || (head[0] != '/' && head[MAJOR_VERSION_OFFSET] == 2));
}

/* The library names the file only in its messages. */
static char *find_named(const bt_error *fault, const char *words)
{
    for (uint64_t i = 0; fault && i < bt_error_get_cause_count(fault); i++) {
        const char *message = bt_error_cause_get_message(bt_error_borrow_cause_by_index(fault, i));
        if (text_starts_with(text_of(message), text_of(words)) &&
            strrchr(message, '`') >= message + strlen(words))
            return strndup(message + strlen(words),
                           (size_t)(strrchr(message, '`') - message) - strlen(words));
    }
    return NULL;
}

int ctf_trace_open(struct ctf_trace *trace, char **culprit, struct error *error)
{
    if (connect_streams(trace) == 0)
        return 0;
    const bt_error *fault = bt_current_thread_take_error();
    trace->stream_count = 0;
    *culprit = find_named(fault, "Cannot add stream file `");
    if (*culprit)
        return fail(error, "a packet is cut short or damaged, or the file is no stream of this trace");
    char *folder = find_named(fault, "Cannot create trace for `");
    *culprit = path_join(folder ? folder : trace->folders.paths[0], "metadata");
    free(folder);
    if (*culprit && bt_get_maximal_mip_version() == 0 && is_ctf_2(*culprit)) {
        fail(error, "is in CTF 2, which needs Babeltrace 2.1 or later, and this travert uses %u.%u.%u",
             bt_version_get_major(), bt_version_get_minor(), bt_version_get_patch());
        return -2;
    }
    explain(fault, error);
    return fail_at(error, "it is damaged, or is no metadata of CTF");
}

static const char *find_uuid(const char *folder)
{
    const bt_value *result = NULL;
    bt_value *parameters = bt_value_map_create();
    bt_query_executor *query = NULL;
    if (parameters && !bt_value_map_insert_string_entry(parameters, "input", folder) &&
        !bt_value_map_insert_string_entry(parameters, "type", "directory"))
        query = bt_query_executor_create(bt_component_class_source_as_component_class_const(source_class),
                                         "babeltrace.support-info", parameters);
    bool has_map = query && !bt_query_executor_query(query, &result) && bt_value_is_map(result);
    const bt_value *group = has_map ? bt_value_map_borrow_entry_value_const(result, "group") : NULL;
    bt_current_thread_clear_error();
    return group && bt_value_is_string(group) ? bt_value_string_get(group) : NULL;
}

static int add_folder(struct ctf_trace **link, const char *folder, bool is_alone, struct error *error)
{
    const char *uuid = is_alone ? NULL : find_uuid(folder);
    while (*link && !(uuid && (*link)->uuid && strcmp(uuid, (*link)->uuid) == 0))
        link = &(*link)->next;
    if (!*link && !(*link = calloc(1, sizeof **link)))
        return fail_memory(error);
    (*link)->uuid = uuid;
    return files_add(&(*link)->folders, folder, error);
}

int ctf_traces_find(const struct file_list *metadata, struct ctf_trace **traces, struct error *error)
{
    const bt_plugin *plugin = NULL;
    bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
    if (!bt_plugin_find("ctf", BT_TRUE, BT_TRUE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin))
        source_class = bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs");
    if (!source_class)
        return fail(error, "Babeltrace's plugin `ctf` is not installed, nor in BABELTRACE_PLUGIN_PATH");
    sink_class = bt_component_class_sink_create("travert", fetch_messages);
    if (!sink_class || bt_component_class_sink_set_initialize_method(sink_class, add_ports))
        return fail_memory(error);
    int status = 0;
    for (size_t i = 0; i < metadata->count && status == 0; i++) {
        char *folder = path_folder(metadata->paths[i]), *absolute = folder ? realpath(folder, NULL) : NULL;
        status = absolute ? add_folder(traces, absolute, metadata->count == 1, error)
                          : fail_errno(error, "%s", metadata->paths[i]);
        free(absolute);
        free(folder);
    }
    return status;
}
