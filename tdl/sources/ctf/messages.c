#include "tdl/sources/ctf/messages.h"

static void show_field(struct extractor *extractor, struct text key, const bt_field *field);

static struct scalar scalar_of_string(const char *string)
{
    return string ? scalar_of_text(SCALAR_TEXT, text_of(string)) : (struct scalar){0};
}

static struct scalar scalar_of_signed(int64_t number)
{
    return (struct scalar){.kind = SCALAR_INTEGER, .integer = number};
}

static struct scalar scalar_of_unsigned(uint64_t number)
{
    return (struct scalar){.kind = number > INT64_MAX ? SCALAR_UNSIGNED : SCALAR_INTEGER,
                           .integer = (int64_t)number};
}

static struct scalar scalar_of_field(const bt_field *field, bt_field_class_type type)
{
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
        return scalar_of_unsigned(bt_field_integer_unsigned_get_value(field));
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
        return scalar_of_signed(bt_field_integer_signed_get_value(field));
    if (type == BT_FIELD_CLASS_TYPE_STRING)
        return scalar_of_string(bt_field_string_get_value(field));
    if (type == BT_FIELD_CLASS_TYPE_BOOL)
        return (struct scalar){.kind = SCALAR_BOOLEAN, .integer = bt_field_bool_get_value(field) != 0};
    if (type == BT_FIELD_CLASS_TYPE_BIT_ARRAY)
        return scalar_of_unsigned(bt_field_bit_array_get_value_as_integer(field));
    if (type == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL)
        return (struct scalar){.kind = SCALAR_SHORT_REAL,
                               .real = bt_field_real_single_precision_get_value(field)};
    if (type == BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL)
        return (struct scalar){.kind = SCALAR_REAL, .real = bt_field_real_double_precision_get_value(field)};
#ifdef HAVE_BABELTRACE_BLOBS
    if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_BLOB))
        return scalar_of_text(SCALAR_TEXT, (struct text){(const char *)bt_field_blob_get_data_const(field),
                                                         bt_field_blob_get_length(field)});
#endif
    return (struct scalar){0};
}

static void show_label(struct extractor *extractor, const bt_field *field, bt_field_class_type type)
{
    bt_field_class_enumeration_mapping_label_array labels = NULL;
    uint64_t count = 0;
    struct buffer joined = {0};
    joined.failed = type == BT_FIELD_CLASS_TYPE_SIGNED_ENUMERATION
                        ? bt_field_enumeration_signed_get_mapping_labels(field, &labels, &count)
                        : bt_field_enumeration_unsigned_get_mapping_labels(field, &labels, &count);
    for (uint64_t i = 0; i < count; i++)
        buffer_printf(&joined, i ? "|%s" : "%s", labels[i]);
    extractor_scalar(extractor, text_of("label"), scalar_of_string(count ? buffer_string(&joined) : NULL));
    extractor->queue.tail.failed |= joined.failed;
    buffer_release(&joined);
}

static void show_members(struct extractor *extractor, const bt_field *structure)
{
    const bt_field_class *class = structure ? bt_field_borrow_class_const(structure) : NULL;
    uint64_t count = class ? bt_field_class_structure_get_member_count(class) : 0;
    for (uint64_t i = 0; i < count; i++)
        show_field(extractor,
                   text_of(bt_field_class_structure_member_get_name(
                       bt_field_class_structure_borrow_member_by_index_const(class, i))),
                   bt_field_structure_borrow_member_field_by_index_const(structure, i));
}

/* The members of both, as one. */
static void show_structures(struct extractor *extractor, struct text key, const bt_field *first,
                            const bt_field *second)
{
    if ((!first && !second) || !extractor_enter(extractor, key, NODE_OBJECT))
        return;
    show_members(extractor, first);
    show_members(extractor, second);
    extractor_leave(extractor);
}

static void show_field(struct extractor *extractor, struct text key, const bt_field *field)
{
    bt_field_class_type type = field ? bt_field_get_class_type(field) : 0;
    if (type == BT_FIELD_CLASS_TYPE_STRUCTURE) {
        show_structures(extractor, key, field, NULL);
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT)) {
        show_field(extractor, key, bt_field_variant_borrow_selected_option_field_const(field));
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_OPTION)) {
        show_field(extractor, key, bt_field_option_borrow_field_const(field));
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY)) {
        unsigned wants = extractor_enter(extractor, key, NODE_ARRAY);
        for (uint64_t i = 0; wants & WANTS_MEMBERS && i < bt_field_array_get_length(field); i++)
            show_field(extractor, key, bt_field_array_borrow_element_field_by_index_const(field, i));
        if (wants)
            extractor_leave(extractor);
    } else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ENUMERATION)) {
        unsigned wants = extractor_enter(extractor, key, NODE_MIXED);
        if (wants & WANTS_VALUE)
            extractor_value(extractor, scalar_of_field(field, type));
        if (wants & WANTS_MEMBERS)
            show_label(extractor, field, type);
        if (wants)
            extractor_leave(extractor);
    } else {
        extractor_scalar(extractor, key, scalar_of_field(field, type));
    }
}

static void show_environment(struct extractor *extractor, const bt_trace *trace)
{
    if (!extractor_enter(extractor, text_of("env"), NODE_OBJECT))
        return;
    for (uint64_t i = 0, count = bt_trace_get_environment_entry_count(trace); i < count; i++) {
        const char *name = NULL;
        const bt_value *value = NULL;
        bt_trace_borrow_environment_entry_by_index_const(trace, i, &name, &value);
        extractor_scalar(extractor, text_of(name),
                         bt_value_is_string(value) ? scalar_of_string(bt_value_string_get(value))
                                                   : scalar_of_signed(bt_value_integer_signed_get(value)));
    }
    extractor_leave(extractor);
}

static const bt_stream *stream_of(const bt_message *message)
{
    switch (bt_message_get_type(message)) {
    case BT_MESSAGE_TYPE_EVENT:
        return bt_event_borrow_stream_const(bt_message_event_borrow_event_const(message));
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
        return bt_message_discarded_events_borrow_stream_const(message);
    default:
        return bt_message_discarded_packets_borrow_stream_const(message);
    }
}

static const bt_clock_snapshot *clock_of(const bt_message *message, bool at_end)
{
    const bt_stream_class *class = bt_stream_borrow_class_const(stream_of(message));
    switch (bt_message_get_type(message)) {
    case BT_MESSAGE_TYPE_EVENT:
        return bt_stream_class_borrow_default_clock_class_const(class)
                   ? bt_message_event_borrow_default_clock_snapshot_const(message)
                   : NULL;
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
        return !bt_stream_class_discarded_events_have_default_clock_snapshots(class) ? NULL
               : at_end ? bt_message_discarded_events_borrow_end_default_clock_snapshot_const(message)
                        : bt_message_discarded_events_borrow_beginning_default_clock_snapshot_const(message);
    default:
        return !bt_stream_class_discarded_packets_have_default_clock_snapshots(class) ? NULL
               : at_end ? bt_message_discarded_packets_borrow_end_default_clock_snapshot_const(message)
                        : bt_message_discarded_packets_borrow_beginning_default_clock_snapshot_const(message);
    }
}

static int read_clock(const bt_clock_snapshot *clock, int64_t *nanoseconds)
{
    if (!clock || !bt_clock_snapshot_get_ns_from_origin(clock, nanoseconds))
        return clock != NULL;
    bt_current_thread_clear_error();
    return -1;
}

int ctf_message_time(const bt_message *message, int64_t *nanoseconds)
{
    return read_clock(clock_of(message, false), nanoseconds);
}

uint64_t ctf_loss_count(const bt_message *message)
{
    uint64_t count = 0;
    bt_property_availability known = bt_message_get_type(message) == BT_MESSAGE_TYPE_DISCARDED_EVENTS
                                         ? bt_message_discarded_events_get_count(message, &count)
                                         : bt_message_discarded_packets_get_count(message, &count);
    return known == BT_PROPERTY_AVAILABILITY_AVAILABLE ? count : 0;
}

static void show_time(struct extractor *extractor, const char *key, const bt_clock_snapshot *clock)
{
    int64_t nanoseconds = 0;
    if (read_clock(clock, &nanoseconds) > 0)
        extractor_scalar(extractor, text_of(key), scalar_of_signed(nanoseconds));
}

/* The name comes first, so that it rules out the records of other events. */
static void show_event(struct extractor *extractor, const bt_event *event, const bt_stream *stream)
{
    const char *name = bt_event_class_get_name(bt_event_borrow_class_const(event));
    extractor_scalar(extractor, text_of("name"), scalar_of_string(name ? name : ""));
    show_structures(extractor, text_of("payload"), bt_event_borrow_payload_field_const(event), NULL);
    show_structures(extractor, text_of("context"), bt_event_borrow_common_context_field_const(event),
                    bt_event_borrow_specific_context_field_const(event));
    if (bt_stream_class_supports_packets(bt_stream_borrow_class_const(stream)))
        show_structures(extractor, text_of("packet"),
                        bt_packet_borrow_context_field_const(bt_event_borrow_packet_const(event)), NULL);
}

void ctf_message_show(struct extractor *extractor, const bt_message *message, const char *stream)
{
    bt_message_type type = bt_message_get_type(message);
    const char *key = type == BT_MESSAGE_TYPE_EVENT              ? "event"
                      : type == BT_MESSAGE_TYPE_DISCARDED_EVENTS ? "lost_events"
                                                                 : "lost_packets";
    if (!extractor_enter(extractor, text_of(""), NODE_OBJECT))
        return;
    if (extractor_enter(extractor, text_of(key), NODE_OBJECT)) {
        if (type == BT_MESSAGE_TYPE_EVENT)
            show_event(extractor, bt_message_event_borrow_event_const(message), stream_of(message));
        else
            show_time(extractor, "end", clock_of(message, true));
        if (type != BT_MESSAGE_TYPE_EVENT && ctf_loss_count(message))
            extractor_scalar(extractor, text_of("count"), scalar_of_unsigned(ctf_loss_count(message)));
        show_time(extractor, "time", clock_of(message, false));
        extractor_scalar(extractor, text_of("stream"), scalar_of_string(stream));
        show_environment(extractor, bt_stream_borrow_trace_const(stream_of(message)));
        extractor_leave(extractor);
    }
    extractor_leave(extractor);
}
