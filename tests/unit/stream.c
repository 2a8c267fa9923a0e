#include "formats/stream/stream.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/bits.h"
#include "stages/settle.h"
#include "tests/unit/sketch.h"

#define BYTES(literal) ((struct text){literal, sizeof(literal) - 1})

/* A stream put together from travert-stream(5), without the writer. */
struct handmade {
    struct buffer bytes;
    uint32_t serial;
};

static void add_frame(struct handmade *stream, char type, struct text payload)
{
    unsigned char header[20] = {'T', 'V', 'F', (unsigned char)type};
    store_little(header + 4, payload.length, 4);
    store_little(header + 8, stream->serial++, 4);
    store_little(header + 12, crc32(0, (const Bytef *)payload.bytes, (uInt)payload.length), 4);
    store_little(header + 16, crc32(0, header, 16), 4);
    buffer_append(&stream->bytes, header, sizeof header);
    buffer_append(&stream->bytes, payload.bytes, payload.length);
}

/* Container 1 is "a"; channel 1 is the state "s", with value 1, "f"; channel 2 is the counter "c". */
static struct handmade begin_handmade(struct text opening)
{
    struct handmade stream = {0};
    buffer_append_string(&stream.bytes, "\x89TVS\r\n\x1a\n");
    add_frame(&stream, 'H', opening);
    add_frame(&stream, 'D',
              BYTES("\1\1\10\1a\0\0\0\5\0\0"
                    "\2\1\13\1s\0\0\0\0\0\1\1\1\0"
                    "\2\2\13\1c\0\0\2\0\0\1\1\0\0"
                    "\3\1\10\1f\1\0\0\1\0\0"));
    return stream;
}

static struct source *open_bytes(struct sketch *sketch, struct text bytes)
{
    struct input *input = input_from_memory("test", bytes, &sketch->error);
    REQUIRE(input);
    return read_stream(input, &sketch->run, &sketch->error);
}

/* Gives the number of events, or -1. */
static long count_events(struct sketch *sketch, struct text bytes)
{
    struct source *source = open_bytes(sketch, bytes);
    struct batch batch = {0};
    long count = 0;
    int status = source ? 1 : -1;
    while (status > 0) {
        status = source_next(source, &batch, &sketch->error);
        for (struct event *event = batch_first(&batch); status > 0 && event;
             event = batch_after(&batch, event))
            count++;
    }
    batch_release(&batch);
    source_destroy(source);
    return status < 0 ? -1 : count;
}

static void reads_what_the_manual_specifies(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    struct handmade stream = begin_handmade(BYTES("\1\1"));
    add_frame(&stream, 'E',
              BYTES("\2\24\1\1\1"
                    "\3\330\4\1\1\1"));
    add_frame(&stream, 'Z', BYTES(""));
    struct source *source = open_bytes(&sketch, buffer_text(&stream.bytes));
    REQUIRE(source);
    CHECK_INTEGER(source->traits, SOURCE_ORDERED);
    CHECK_STRING(sketch_tell(&sketch, source), "10 a push f; 310 a pop f; ");
    buffer_release(&stream.bytes);
    sketch_release(&sketch);
}

static void skips_what_a_later_version_may_add(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    struct handmade stream = begin_handmade(BYTES("\1\100more"));
    add_frame(&stream, 'x', BYTES("anything"));
    add_frame(&stream, 'D',
              BYTES("\77\1\3new"
                    "\1\1\14\1b\0\0\0\5\0\0more"));
    add_frame(&stream, 'E',
              BYTES("\202\24\1\1\1\4more"
                    "\3\2\1\1\1"));
    add_frame(&stream, 'Z', BYTES("more"));
    CHECK_STRING(sketch_tell(&sketch, open_bytes(&sketch, buffer_text(&stream.bytes))),
                 "10 b push f; 11 b pop f; ");
    CHECK_INTEGER(sketch_findings(&sketch, "optional frames"), 1);
    buffer_release(&stream.bytes);
    sketch_release(&sketch);
}

static void refuses_what_breaks_the_model(void)
{
    const struct {
        struct text opening;
        char type;
        struct text payload;
        const char *cause;
    } cases[] = {
        {BYTES("\3\0"), 'E', BYTES(""), "of version 3"},
        {BYTES("\1\0"), 'X', BYTES(""), "does not belong here"},
        {BYTES("\1\0"), 'E', BYTES("\17\0\1"), "unknown kind"},
        {BYTES("\1\0"), 'E', BYTES("\2\0\1\1"), "malformed"},
        {BYTES("\1\0"), 'E', BYTES("\2\0\2\1\1"), "no defined container"},
        {BYTES("\1\0"), 'E', BYTES("\2\0\0\1\1"), "no defined container"},
        {BYTES("\1\0"), 'E', BYTES("\2\0\1\2\1"), "no channel of its kind"},
        {BYTES("\1\0"), 'E', BYTES("\2\0\1\1\0"), "no value of its channel"},
        {BYTES("\1\0"), 'E', BYTES("\2\0\1\1\2"), "no value of its channel"},
        {BYTES("\1\0"), 'E', BYTES("\6\0\1\1\1\1"), "ends before it begins"},
        {BYTES("\1\0"), 'E', BYTES("\0\376\377\377\377\377\377\377\377\377\1\1"), "beyond 146 years"},
        {BYTES("\1\0"), 'E', BYTES("\110\0\1\1\60\0"), "no defined channel"},
        {BYTES("\1\0"), 'E', BYTES("\110\0\1\1\42\0"), "does not suit its channel"},
        {BYTES("\1\0"), 'E', BYTES("\110\0\1\1\44\177"), "malformed"},
        {BYTES("\1\1"), 'E',
         BYTES("\2\24\1\1\1"
               "\3\1\1\1\1"),
         "promise of order"},
        {BYTES("\1\3"), 'E', BYTES("\3\0\1\1\1"), "promise of sound stacks"},
        {BYTES("\1\3"), 'E', BYTES("\2\0\1\1\1"), "left open"},
        {BYTES("\1\0"), 'D', BYTES("\1\3\10\1a\0\0\0\5\0\0"), "comes after number 1"},
        {BYTES("\1\0"), 'D', BYTES("\1\2\10\1a\0\7\0\5\0\0"), "container 7 is not defined"},
        {BYTES("\1\0"), 'D', BYTES("\1\2\10\1a\0\0\0\77\0\0"), "is no role"},
        {BYTES("\1\0"), 'D', BYTES("\2\1\13\1s\0\0\2\0\0\1\1\1\0"), "changes its kind"},
        {BYTES("\1\0"), 'D', BYTES("\4\1\14\0\0\0\0\0\0\0\0\377\377\377\7"), "malformed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sketch sketch;
        sketch_init(&sketch);
        struct handmade stream = begin_handmade(cases[i].opening);
        add_frame(&stream, cases[i].type, cases[i].payload);
        add_frame(&stream, 'Z', BYTES(""));
        CHECK_INTEGER(count_events(&sketch, buffer_text(&stream.bytes)), -1);
        CHECK_CONTAINS(sketch.error.text, cases[i].cause);
        buffer_release(&stream.bytes);
        sketch_release(&sketch);
    }
}

static void keeps_the_sound_events_beside_wrong_ones(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    sketch.run.keep_going = true;
    struct handmade stream = begin_handmade(BYTES("\1\0"));
    add_frame(&stream, 'E',
              BYTES("\2\2\7\1\1"
                    "\2\2\1\1\1"
                    "\2\2\1\1\7"
                    "\3\2\1\1\1"
                    "\3\2\7\1\1"));
    add_frame(&stream, 'Z', BYTES(""));
    CHECK_STRING(sketch_tell(&sketch, open_bytes(&sketch, buffer_text(&stream.bytes))),
                 "2 a push f; 4 a pop f; ");
    CHECK_INTEGER(sketch_findings(&sketch, "events of the stream are wrong"), 3);
    buffer_release(&stream.bytes);
    sketch_release(&sketch);
}

/* Of any length, so that every size of varint occurs. */
static int64_t random_number(uint64_t *state)
{
    uint64_t bits = test_random(state);
    return (int64_t)bits >> (test_random(state) % 64);
}

static struct event *attach_random_fields(struct sketch *sketch, struct event *event, uint64_t *state)
{
    static const char texts[] = "a\0b\tc\n\xff";
    uint32_t label = sketch_value(sketch, 1 + CHANNEL_EVENT, "label");
    const struct field fields[] = {
        {.number = random_number(state), .channel = 1 + CHANNEL_COUNTER},
        {.text = {0, sizeof texts}, .channel = 1 + CHANNEL_EVENT, .type = FIELD_TEXT},
        {.number = random_number(state),
         .channel = 1 + CHANNEL_GAUGE,
         .exponent = -300,
         .type = FIELD_CHANGE},
        {.number = -1, .channel = 1 + CHANNEL_EVENT, .type = FIELD_UNSIGNED},
        {.text = {2, 0}, .channel = 1 + CHANNEL_EVENT, .type = FIELD_TEXT},
        {.number = label, .channel = 1 + CHANNEL_EVENT, .type = FIELD_VALUE},
    };
    size_t count = test_random(state) % (COUNT_OF(fields) + 1);
    return batch_attach(&sketch->events, event, fields, count, (struct text){texts, sizeof texts});
}

static void fill_random_link(struct event *event, uint64_t *state)
{
    uint64_t choice = test_random(state);
    *event_link(event) = (struct link){
        .physical = choice & 1 ? event->time : random_number(state) / 2,
        .size = random_number(state),
        .tag = random_number(state),
        .peer = event->kind == EVENT_MESSAGE ? 2 : choice >> 1 & 1,
        .peer_cpu = choice >> 2 & 1,
        .communicator = choice >> 3 & 1,
        .owner = choice >> 4 & 1,
        .arrival = {random_number(state) / 4, random_number(state) / 4},
        .posting = (uint64_t)random_number(state),
    };
}

static void fill_random_collective(struct collective *collective, uint64_t *state)
{
    collective->operation = test_random(state) % COLLECTIVE_OPERATION_COUNT;
    collective->communicator = test_random(state) % 2;
    collective->root = test_random(state) % 3;
    collective->completer = test_random(state) % 3;
    collective->instance = (uint64_t)random_number(state);
    collective->request = (uint64_t)random_number(state);
    collective->sent = (int64_t)(test_random(state) % 100000);
    collective->received = (int64_t)(test_random(state) % 100000);
    collective->delay = (int64_t)(test_random(state) % 1000);
    collective->duration = test_random(state) % 2 ? NO_DURATION : (int64_t)(test_random(state) % 1000);
}

static void fill_random_request(struct request *request, uint64_t *state)
{
    request->id = 1 + test_random(state) % 100000;
    request->step = test_random(state) % REQUEST_STEP_COUNT;
    if (request->step != REQUEST_SEND_POSTED)
        return;
    request->peer = test_random(state) % 3;
    request->communicator = test_random(state) % 2;
    request->size = random_number(state);
    request->tag = random_number(state);
}

static void add_random_event(struct sketch *sketch, uint64_t *state)
{
    enum event_kind kind = test_random(state) % EVENT_KIND_COUNT;
    enum channel_kind about = kind >= EVENT_SEND    ? CHANNEL_LINK
                              : kind == EVENT_POINT ? CHANNEL_EVENT
                                                    : CHANNEL_STATE;
    bool has_channel = kind_has_channel(kind);
    struct event *event = sketch_event(sketch, kind, random_number(state) / 4, 1 + test_random(state) % 2,
                                       has_channel ? 1 + about : 0, has_channel ? "label" : NULL);
    event->flags = (uint8_t)random_number(state);
    event->cpu = test_random(state) % 2;
    if (kind == EVENT_INTERVAL)
        *interval_end(event) = event->time + (int64_t)(test_random(state) % 1000);
    else if (kind == EVENT_POINT)
        *point_number(event) = random_number(state);
    else if (kind == EVENT_COLLECTIVE)
        fill_random_collective(event_collective(event), state);
    else if (kind == EVENT_REQUEST)
        fill_random_request(event_request(event), state);
    else if (kind_is_link(kind))
        fill_random_link(event, state);
    if (kind_is_link(kind)) {
        event_link(event)->request = (uint64_t)random_number(state);
        event_link(event)->peer_request = (uint64_t)random_number(state);
    }
    REQUIRE(attach_random_fields(sketch, event, state));
}

/* Channel ids are their kinds plus 1. The first container's host comes after it. */
static void sketch_random_trace(struct sketch *sketch, size_t event_count)
{
    sketch_init(sketch);
    sketch_container(sketch, "guest", 0, ROLE_THREAD);
    struct container guest = sketch->definitions->containers[1];
    guest.host = sketch_container(sketch, "host", 0, ROLE_NODE);
    REQUIRE(define_container(sketch->definitions, 1, &guest, &sketch->error));
    for (enum channel_kind kind = 0; kind < CHANNEL_KIND_COUNT; kind++)
        sketch_channel(sketch, channel_kind_names[kind], kind);
    REQUIRE(define_communicator(sketch->definitions, 0, &blank_communicator, &sketch->error));
    uint64_t state = event_count;
    for (size_t i = 0; i < event_count; i++)
        add_random_event(sketch, &state);
}

/* The caller frees the bytes. */
static struct text write_out(struct sketch *sketch, struct source *source)
{
    REQUIRE(write_stream(source, &(struct write_options){.path = "out.tvs"}, &sketch->error) == 0);
    struct text bytes = {0};
    bytes.bytes = input_read_whole("out.tvs", SIZE_MAX / 2, &bytes.length, &sketch->error);
    REQUIRE(bytes.bytes && remove("out.tvs") == 0);
    return bytes;
}

static void random_events_come_back_as_they_were(void)
{
    struct sketch sketch;
    sketch_random_trace(&sketch, 20000);
    sketch.events_per_batch = 7000;
    struct text bytes = write_out(&sketch, sketch_source(&sketch));
    struct batch all = {0};
    sketch_drain(&sketch, open_bytes(&sketch, bytes), &all);
    CU_ASSERT(text_equals((struct text){all.bytes, all.length},
                          (struct text){sketch.events.bytes, sketch.events.length}));
    batch_release(&all);
    free((void *)bytes.bytes);
    sketch_release(&sketch);
}

/* Renames the first container between its two batches. */
struct amender {
    struct source source;
    int calls;
};

static int amend_next(struct source *source, struct batch *batch, struct error *error)
{
    int call = ((struct amender *)source)->calls++;
    struct container container = source->definitions->containers[1];
    container.name = call ? "later" : "earlier";
    REQUIRE(define_container(source->definitions, 1, &container, error));
    return call < 2 && batch_add(batch, EVENT_CREATE, call, 1);
}

static void amend_destroy(struct source *source)
{
    (void)source;
}

static void amendments_come_back_in_their_place(void)
{
    struct sketch sketch;
    sketch_random_trace(&sketch, 0);
    struct amender amender = {{amend_next, amend_destroy, sketch.definitions, &sketch.run, 0}, 0};
    struct text bytes = write_out(&sketch, &amender.source);
    struct source *source = open_bytes(&sketch, bytes);
    REQUIRE(source);
    struct batch batch = {0};
    for (int call = 0; call < 2; call++) {
        REQUIRE(source_next(source, &batch, &sketch.error) == 1);
        CHECK_STRING(source->definitions->containers[1].name, call ? "later" : "earlier");
        CHECK_INTEGER(source->definitions->containers[1].host, 2);
    }
    batch_release(&batch);
    source_destroy(source);
    free((void *)bytes.bytes);
    sketch_release(&sketch);
}

static void traits_come_back(void)
{
    struct sketch sketch;
    sketch_random_trace(&sketch, 0);
    sketch_interval(&sketch, 5, 9, 1, 1, "inner");
    sketch_event(&sketch, EVENT_PUSH, 1, 1, 1, "outer");
    struct text bytes = write_out(&sketch, settle_events(sketch_source(&sketch), &sketch.error));
    struct source *source = open_bytes(&sketch, bytes);
    REQUIRE(source);
    CHECK_INTEGER(source->traits, SOURCE_ORDERED | SOURCE_NESTED | SOURCE_MATCHED);
    CHECK_STRING(sketch_tell(&sketch, source),
                 "1 guest push outer; 5 guest push inner; 9 guest pop inner; 9 guest pop outer; ");
    free((void *)bytes.bytes);
    sketch_release(&sketch);
}

static void any_damage_is_noticed_and_costs_one_frame(void)
{
    enum { EVENTS = 40, PER_FRAME = 10 };
    struct sketch sketch;
    sketch_random_trace(&sketch, EVENTS);
    sketch.events_per_batch = PER_FRAME;
    struct text bytes = write_out(&sketch, sketch_source(&sketch));
    ptrdiff_t first_events = text_find(bytes, text_of("TVFE"));
    for (size_t at = 0; at < bytes.length; at++) {
        sketch.run.keep_going = false;
        CHECK_INTEGER(count_events(&sketch, (struct text){bytes.bytes, at}), -1);
        ((char *)bytes.bytes)[at] ^= 0x10;
        CHECK_INTEGER(count_events(&sketch, bytes), -1);
        sketch.run.keep_going = true;
        long saved = count_events(&sketch, bytes);
        CU_ASSERT((ptrdiff_t)at < first_events || saved >= EVENTS - PER_FRAME);
        ((char *)bytes.bytes)[at] ^= 0x10;
    }
    /* The end frame has a header of 20 bytes and a payload of 8. One more cuts the last frame of events. */
    CHECK_INTEGER(count_events(&sketch, (struct text){bytes.bytes, bytes.length - 29}), EVENTS - PER_FRAME);
    free((void *)bytes.bytes);
    sketch_release(&sketch);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(reads_what_the_manual_specifies),
        TEST(skips_what_a_later_version_may_add),
        TEST(refuses_what_breaks_the_model),
        TEST(keeps_the_sound_events_beside_wrong_ones),
        TEST(random_events_come_back_as_they_were),
        TEST(amendments_come_back_in_their_place),
        TEST(traits_come_back),
        TEST(any_damage_is_noticed_and_costs_one_frame),
    };
    return RUN_SUITE(tests);
}
