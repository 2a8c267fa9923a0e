#include "tdl/sources/ctf/decoder.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/array.h"
#include "io/descriptor.h"
#include "io/path.h"
#include "tdl/sources/ctf/messages.h"
#include "tdl/sources/ctf/salvage.h"
#include "tdl/sources/ctf/streams.h"

enum { MEMORY_LIMIT = 1 << 30, MEMORY_A_TRACE = 64 << 20, STALL_SECONDS = 60 };

/* The process has one, which its signal handler needs. */
static struct {
    struct extractor *extractor;
    int output;
    const char *root, *scratch;
    volatile sig_atomic_t has_progressed;
    bool is_packing;
    struct buffer block;

    /* A heap, by the time of each one's next message. */
    struct waiting_stream {
        struct ctf_stream *stream;
        size_t rank;
    } * heap;
    size_t count, capacity;
} decoder;

/* Its place is the extractor's. */
static void send_frame(enum ctf_frame_kind kind, struct text content)
{
    struct text name = text_of(decoder.extractor->label);
    struct ctf_frame frame;
    memset(&frame, 0, sizeof frame);
    frame.kind = kind;
    frame.position = decoder.extractor->position;
    frame.name_length = name.length;
    frame.length = content.length;
    if (descriptor_write(decoder.output, &frame, sizeof frame) ||
        descriptor_write(decoder.output, name.bytes, name.length) ||
        descriptor_write(decoder.output, content.bytes, content.length))
        _exit(EXIT_FAILURE);
}

static _Noreturn void send_last(enum ctf_frame_kind kind, const char *cause)
{
    send_frame(kind, text_of(cause));
    _exit(EXIT_SUCCESS);
}

static void send_records(void)
{
    struct error error;
    int taken = 0;
    decoder.is_packing = true;
    while ((taken = record_queue_take(&decoder.extractor->queue, &decoder.block, &error)) > 0)
        send_frame(CTF_RECORDS, buffer_text(&decoder.block));
    decoder.is_packing = false;
    if (taken < 0)
        send_last(CTF_FAILURE, error.text);
}

static void send_damage(const char *cause)
{
    send_records();
    send_frame(CTF_DAMAGE, text_of(cause));
}

static void handle_signal(int number)
{
    if (number == SIGVTALRM && decoder.has_progressed) {
        decoder.has_progressed = false;
        return;
    }
    if (!decoder.is_packing && !decoder.extractor->queue.first)
        send_frame(CTF_RECORDS, buffer_text(&decoder.extractor->queue.tail));
    send_last(CTF_CRASH, number == SIGVTALRM
                             ? "Babeltrace makes no progress here; the trace is damaged"
                             : "Babeltrace crashed near here, on damage or at its limit of memory");
}

/* On top of what the process has inherited. */
static void limit_memory(uint64_t allowance)
{
    char line[256] = "";
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status)) {
        struct rlimit limit;
        if (!text_starts_with(text_of(line), text_of("VmData:")) || getrlimit(RLIMIT_DATA, &limit))
            continue;
        uint64_t size = 1024 * strtoull(line + strlen("VmData:"), NULL, 10) + allowance;
        limit.rlim_cur = size < limit.rlim_cur ? size : limit.rlim_cur;
        (void)setrlimit(RLIMIT_DATA, &limit);
    }
    if (status)
        (void)fclose(status);
}

static void confine(size_t trace_count)
{
    static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGVTALRM};
    int nothing = open("/dev/null", O_RDWR);
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        (void)dup2(nothing, standard);
    struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    (void)sigprocmask(SIG_SETMASK, &action.sa_mask, NULL);
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++)
        (void)sigaction(fatal_signals[i], &action, NULL);
    (void)setitimer(ITIMER_VIRTUAL, &(struct itimerval){{STALL_SECONDS}, {STALL_SECONDS}}, NULL);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    limit_memory(MEMORY_LIMIT + (uint64_t)trace_count * MEMORY_A_TRACE);
    /* Each stream keeps a file open. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        (void)setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* The path of a file from the folder that the user named. */
static const char *shorten(const char *path)
{
    if (decoder.scratch && text_starts_with(text_of(path), text_of(decoder.scratch)))
        path += strlen(decoder.scratch);
    size_t length = strlen(decoder.root);
    if (strncmp(path, decoder.root, length) != 0)
        return path;
    return path[length] == '/' ? path + length + 1 : path[length] ? path : ".";
}

static void place_at(const char *name, int64_t position)
{
    decoder.extractor->label = name;
    decoder.extractor->position = position;
    decoder.has_progressed = true;
}

static void open_trace(struct ctf_trace *trace)
{
    for (;;) {
        struct error error, failure;
        char *culprit = NULL;
        place_at(shorten(trace->folders.paths[0]), -1);
        int status = ctf_trace_open(trace, &culprit, &error);
        if (status == 0)
            return;
        place_at(culprit ? shorten(culprit) : "", -1);
        if (status < -1)
            send_last(CTF_FAILURE, error.text);
        if (!decoder.scratch || !culprit || strcmp(path_name(culprit), "metadata") == 0) {
            send_damage(error.text);
            return;
        }
        int64_t size = ctf_cut_stream(&trace->folders, culprit, decoder.scratch, &failure);
        if (size < 0)
            send_last(CTF_FAILURE, failure.text);
        fail(&failure, "%s; what follows byte %" PRId64 " is left out", error.text, size);
        send_damage(failure.text);
    }
}

/* Takes the next event or loss, if there is one. */
static bool advance(struct ctf_stream *stream)
{
    struct error error;
    int status = 0;
    place_at(stream->name, stream->event_count + 1);
    while ((status = ctf_stream_next(stream, &stream->message, &error)) > 0) {
        bt_message_type type = bt_message_get_type(stream->message);
        if (type == BT_MESSAGE_TYPE_STREAM_BEGINNING) {
            const char *name =
                bt_stream_get_name(bt_message_stream_beginning_borrow_stream_const(stream->message));
            name = name ? strdup(shorten(name)) : NULL;
            place_at(stream->name = name ? name : "", 1);
        }
        if (type &
            (BT_MESSAGE_TYPE_EVENT | BT_MESSAGE_TYPE_DISCARDED_EVENTS | BT_MESSAGE_TYPE_DISCARDED_PACKETS)) {
            if (ctf_message_time(stream->message, &stream->time) >= 0)
                return true;
            status = fail(&error, "its time is too large");
            break;
        }
        bt_message_put_ref(stream->message);
    }
    if (status < 0)
        send_damage(error.text);
    return false;
}

static void take_message(struct ctf_stream *stream)
{
    bt_message_type type = bt_message_get_type(stream->message);
    place_at(stream->name, stream->event_count + 1);
    stream->event_count += type == BT_MESSAGE_TYPE_EVENT;
    if (type != BT_MESSAGE_TYPE_EVENT) {
        uint64_t count = ctf_loss_count(stream->message);
        send_frame(type == BT_MESSAGE_TYPE_DISCARDED_EVENTS ? CTF_LOST_EVENTS : CTF_LOST_PACKETS,
                   (struct text){(const char *)&count, sizeof count});
    }
    decoder.is_packing = true;
    ctf_message_show(decoder.extractor, stream->message, stream->name);
    decoder.is_packing = false;
    bt_message_put_ref(stream->message);
    if (extractor_is_full(decoder.extractor) || decoder.extractor->queue.first)
        send_records();
}

static bool is_earlier(struct waiting_stream a, struct waiting_stream b)
{
    return a.stream->time != b.stream->time ? a.stream->time < b.stream->time : a.rank < b.rank;
}

static void sift_down(size_t at)
{
    struct waiting_stream *heap = decoder.heap, moving = heap[at];
    for (size_t child = 2 * at + 1; child < decoder.count; at = child, child = 2 * at + 1) {
        child += child + 1 < decoder.count && is_earlier(heap[child + 1], heap[child]);
        if (!is_earlier(heap[child], moving))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

static void add_streams(struct ctf_trace *trace)
{
    if (ARRAY_RESERVE(decoder.heap, decoder.capacity, decoder.count + trace->stream_count))
        send_last(CTF_FAILURE, "out of memory");
    for (size_t i = 0; i < trace->stream_count; i++) {
        struct ctf_stream *stream = &trace->streams[i];
        if (stream->name[0] != '/')
            stream->name = arena_printf(&trace->folders.arena, "%s, stream %s",
                                        shorten(trace->folders.paths[0]), stream->name);
        stream->name = stream->name ? shorten(stream->name) : "";
        stream->time = INT64_MIN;
        if (advance(stream)) {
            decoder.heap[decoder.count] = (struct waiting_stream){stream, decoder.count};
            decoder.count++;
        }
    }
}

void ctf_decode(const struct structure_request *request, const char *scratch, int output)
{
    struct error error;
    struct ctf_trace *traces = NULL;
    const char *folder = path_is_folder(request->name) ? request->name : path_folder(request->name);
    const char *root = folder ? realpath(folder, NULL) : NULL;
    decoder.root = root ? root : "";
    decoder.extractor = request->extractor;
    decoder.output = output > STDERR_FILENO ? output : fcntl(output, F_DUPFD, STDERR_FILENO + 1);
    place_at("", -1);
    confine(request->files->count);
    if (scratch) {
        const char *tmpdir = realpath(request->run->tmpdir, NULL);
        decoder.scratch = tmpdir ? path_join(tmpdir, path_name(scratch)) : scratch;
    }
    if (ctf_traces_find(request->files, &traces, &error))
        send_last(CTF_FAILURE, error.text);
    for (struct ctf_trace *trace = traces; trace; trace = trace->next) {
        open_trace(trace);
        add_streams(trace);
    }
    for (size_t i = decoder.count / 2; i-- > 0;)
        sift_down(i);
    while (decoder.count) {
        take_message(decoder.heap->stream);
        if (!advance(decoder.heap->stream))
            *decoder.heap = decoder.heap[--decoder.count];
        sift_down(0);
    }
    send_records();
    send_last(CTF_END, "");
}
