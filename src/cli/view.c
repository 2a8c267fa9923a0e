#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "carm/bursts/semantic.h"
#include "cli/carm_options.h"
#include "cli/messages.h"
#include "cli/paraver_protocol.h"
#include "cli/span_options.h"
#include "cli/watch.h"
#include "io/path.h"
#include "view/page.h"
#include "view/reading.h"
#include "view/server.h"

struct options {
    struct carm_options carm;
    const char *html, *begin, *end;
    unsigned port;
    int64_t minimum_duration;
    bool roofline, accumulate, paraver;
};

static const struct options defaults = {.carm.analysis.guess_regions = true,
                                        .minimum_duration = USUAL_MINIMUM_DURATION};

/* The most that a single file holds unasked, since each takes some 20 bytes. */
enum { BURST_LIMIT = 150000 };

/* Zero it first. */
struct showing {
    struct invocation *invocation;
    struct options *options;
    struct carm_study study;
    struct view_reading reading;
    struct cut_options cut;
    struct buffer input, span;
    struct view view;
};

/* Any of its options does, but for the folder of its exports. */
static bool asks_for_roofline(const struct options *options)
{
    struct options given;
    memcpy(&given, options, sizeof given);
    given.html = given.begin = given.end = given.carm.folder = NULL;
    given.port = 0;
    /* NOLINTNEXTLINE: the options began as a copy of the defaults' bytes. */
    return memcmp(&given, &defaults, sizeof given) != 0;
}

static void add_option(struct buffer *words, const char *name, const char *argument)
{
    if (argument)
        buffer_printf(words, "--%s%c%s%c", name, 0, argument, 0);
}

/* For the page's `travert cut` command. */
static void spell_input(struct buffer *words, const struct invocation *invocation)
{
    const struct read_options *read = &invocation->read;
    for (char *const *path = invocation->operands; *path; path++)
        buffer_printf(words, "%s%s%c", **path == '-' && !path_is_standard(*path) ? "./" : "", *path, 0);
    add_option(words, "from", read->format);
    add_option(words, "tdl", read->description);
    add_option(words, "time-unit", read->time_unit);
    for (size_t i = 0; i < read->setting_count; i++)
        add_option(words, read->settings[i].option, read->settings[i].text);
    if (read->shard_count)
        buffer_printf(words, "--shard%c%u/%u%c", 0, read->shard, read->shard_count, 0);
    if (invocation->run->keep_going)
        buffer_printf(words, "--keep-going%c", 0);
}

static struct source *read_span(struct showing *showing, struct error *error)
{
    const struct options *options = showing->options;
    struct source *source = invocation_read(showing->invocation, showing->study.trace_path, error);
    return options->begin || options->end ? cut_events(source, &showing->cut, error) : source;
}

/* One that nobody asked for is left out with a note, where it would fail or swell the single file. */
static int add_roofline(struct showing *showing, struct error *error)
{
    const struct options *options = showing->options;
    struct carm_study *study = &showing->study;
    struct view *view = &showing->view;
    int status = carm_analyse(study, &options->carm, view_replay(&showing->reading, error), error);
    view_end_replay(&showing->reading);
    if (status) {
        if (view->opens_on_roofline)
            return -1;
        report_note(view->run->report, "the page has no roofline: %s", error->text);
    } else if (options->html && !view->opens_on_roofline && study->analysis->burst_count > BURST_LIMIT) {
        report_note(view->run->report,
                    "the roofline's %" PRIu64 " bursts are left out to keep the file small; --roofline "
                    "includes them",
                    study->analysis->burst_count);
    } else {
        if (showing->cut.begin.amount)
            report_note(view->run->report, "times count from --begin, so exported windows fit the trace that "
                                           "`travert cut` gives for this span");
        view->analysis = study->analysis;
        view->roofs = &study->roofs;
        view->windows = study->windows;
        view->inclusive = options->carm.analysis.inclusive && study->analysis->region_name;
        view->accumulate = options->accumulate;
        view->minimum_duration = options->minimum_duration;
    }
    return 0;
}

static int analyse(struct showing *showing, struct error *error)
{
    const char *path = showing->study.trace_path;
    const char *name = path_is_standard(path) ? "standard input" : path_name(path);
    bool is_asked = asks_for_roofline(showing->options);
    spell_input(&showing->input, showing->invocation);
    add_option(&showing->span, "begin", showing->options->begin);
    add_option(&showing->span, "end", showing->options->end);
    if (showing->input.failed || showing->span.failed)
        return fail_memory(error);
    if (view_read(&showing->reading, read_span(showing, error), is_asked,
                  &showing->options->carm.analysis.counters, error))
        return -1;
    showing->view = (struct view){
        .name = *name ? name : path,
        .input = buffer_text(&showing->input),
        .span = buffer_text(&showing->span),
        .run = showing->invocation->run,
        .overview = showing->reading.overview,
        .opens_on_roofline = is_asked,
    };
    return showing->reading.recording ? add_roofline(showing, error) : 0;
}

static int write_html(struct showing *showing, struct error *error)
{
    const char *path = showing->options->html;
    if (output_check_path(path, error) || analyse(showing, error))
        return -1;
    struct outputs *outputs = outputs_create(showing->invocation->run, error);
    struct output *output = outputs ? outputs_add(outputs, path, error) : NULL;
    bool failed =
        !output || write_single_page(output, &showing->view, error) || outputs_commit(outputs, error);
    outputs_destroy(outputs);
    return failed ? -1 : 0;
}

#ifdef HAVE_MICROHTTPD

static int print_paths(const struct window_files *files, struct error *error)
{
    struct buffer lines = {0};
    for (size_t i = 0; i < files->count; i++) {
        escape_terminal(&lines, text_of(files->items[i].path));
        buffer_append_string(&lines, "\n");
    }
    return results_announce(&lines, error);
}

static int start_server(struct showing *showing, struct server *server, const char *folder,
                        struct error *error)
{
    if (analyse(showing, error) || run_check_strict(showing->invocation->run, error))
        return -1;
    showing->view.windows.folder = folder;
    const struct service service = {
        .view = &showing->view,
        .sync_paths = {showing->options->carm.analysis.window, showing->study.trace_path},
        .announce = showing->options->paraver ? paraver_open_windows : print_paths,
    };
    return server_start(server, &service, error);
}

static int wait_for_interrupt(struct showing *showing, const struct server *server, struct error *error)
{
    /* Whoever has read the address may interrupt at once. */
    (void)watch_wait_for_interrupt(0);
    watch_end_progress();
    messages_print_report(showing->invocation->run->report);
    if (printf("%s\n", server_address(server)) < 0 || fflush(stdout))
        return fail_errno(error, "cannot write to standard output");
    if (isatty(STDERR_FILENO))
        (void)fputs("travert: open that address in a browser; Ctrl-C ends the server\n", stderr);
    while (!watch_wait_for_interrupt(1000))
        continue;
    return 0;
}

static int serve(struct showing *showing, struct error *error)
{
    struct paraver_progress progress;
    bool for_paraver = showing->options->paraver;
    if (for_paraver && paraver_progress_start(&progress, showing->invocation->run, error))
        return -1;

    char *folder = realpath(showing->study.folder, NULL);
    if (!folder)
        fail_errno(error, "%s", showing->study.folder);
    struct server *server = folder ? server_create((uint16_t)showing->options->port, error) : NULL;
    int status = server ? start_server(showing, server, folder, error) : -1;
    if (for_paraver)
        paraver_progress_end(&progress);
    if (status == 0)
        status = wait_for_interrupt(showing, server, error);
    server_destroy(server);
    free(folder);
    return status;
}

#else

static int serve(struct showing *showing, struct error *error)
{
    (void)showing;
    return fail(error, "this travert was built without libmicrohttpd, so it cannot serve the page; "
                       "--html FILE writes it as one file");
}

#endif

static int check_options(const struct options *options, struct error *error)
{
    if (options->port > UINT16_MAX)
        return fail_usage(error, "--port: %u is not a port from 0 to 65535", options->port);
    if (options->minimum_duration < 0)
        return fail_usage(error, "--min-duration: it cannot be negative");
    if (options->html && (options->port || options->paraver))
        return fail_usage(error, "--html starts no server, so it does not go with --%s",
                          options->port ? "port" : "paraver");
    return 0;
}

static int choose_span(const struct options *options, struct cut_options *cut, struct error *error)
{
    if (options->begin && option_bound(&cut->begin, options->begin, error))
        return fail_at(error, "--begin");
    if (options->end && option_bound(&cut->end, options->end, error))
        return fail_at(error, "--end");
    const char *window = options->carm.analysis.window;
    if (options->begin && (options->paraver || (window && window_is_file(window))))
        return fail_usage(error, "--begin moves time 0, so it does not go with the whole trace's %s",
                          options->paraver ? "--paraver" : "--window");
    return check_span(cut, error);
}

static int view(struct invocation *invocation, struct error *error)
{
    struct options *options = invocation->options;
    struct showing showing = {.invocation = invocation, .options = options};
    int status = -1;
    if (check_options(options, error) == 0 && choose_span(options, &showing.cut, error) == 0 &&
        carm_prepare(&showing.study, &options->carm, invocation->operands[0], invocation, error) == 0)
        status = options->html ? write_html(&showing, error) : serve(&showing, error);
    carm_release(&showing.study);
    view_reading_release(&showing.reading);
    buffer_release(&showing.input);
    buffer_release(&showing.span);
    return status;
}

#define MEMBER(name) offsetof(struct options, name)

static const struct option_row view_rows[] = {
    {"html", "FILE", "write the page as one file, and start no server", option_string, MEMBER(html)},
    {"port", "N", "listen on this port (any free one)", option_unsigned, MEMBER(port)},
    {"begin", "TIME", "show what happens from here on: 2s, 150ms, 25%", option_string, MEMBER(begin)},
    {"end", "TIME", "show what happens before this", option_string, MEMBER(end)},
    {"roofline", NULL, "open on the roofline, as its other options do", option_flag, MEMBER(roofline)},
    {"min-duration", "TIME", "start with this minimum duration (100us; 0 for kernels)", option_duration,
     MEMBER(minimum_duration)},
    {"accumulate", NULL, "start with one point per region", option_flag, MEMBER(accumulate)},
    {"paraver", NULL, "print progress and exports as Paraver expects them", option_flag, MEMBER(paraver)},
};

static const struct option_group view_group = {"Page", view_rows, COUNT_OF(view_rows)};

static const struct option_use groups[] = {
    {&view_group, 0},
    CARM_OPTION_USES(MEMBER(carm)),
    {NULL},
};

const struct command view_command = {
    .name = "view",
    .usage = "[IN...] [--port N] [--html FILE] [--roofs FILE] [--window CSV] [--by CHANNEL]",
    .summary = "look at a trace in a browser: timeline, efficiencies and roofline",
    .details = "Serves a page on 127.0.0.1 and prints its address, then the path of each window that the\n"
               "page exports. It runs until it is interrupted. Every trace gets an overview, and one that\n"
               "`travert carm` takes also gets the roofline.\n",
    .flags = COMMAND_READS | COMMAND_JOINS,
    .groups = groups,
    .options_size = sizeof(struct options),
    .defaults = &defaults,
    .run = view,
};
