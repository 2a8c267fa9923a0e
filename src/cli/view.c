#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "cli/carm_options.h"
#include "cli/messages.h"
#include "cli/paraver_protocol.h"
#include "cli/watch.h"
#include "io/path.h"
#include "view/page.h"
#include "view/server.h"

struct options {
    struct carm_options carm;
    const char *html;
    unsigned port;
    int64_t minimum_duration;
    bool accumulate, paraver;
};

/* Zero it first. */
struct showing {
    struct invocation *invocation;
    struct options *options;
    struct carm_study study;
    struct view view;
};

static int analyse(struct showing *showing, struct error *error)
{
    const struct options *options = showing->options;
    struct carm_study *study = &showing->study;
    if (carm_analyse(study, &options->carm, showing->invocation, error))
        return -1;
    const char *name = path_is_standard(study->trace_path) ? "standard input" : path_name(study->trace_path);
    showing->view = (struct view){
        .name = *name ? name : study->trace_path,
        .analysis = study->analysis,
        .roofs = &study->roofs,
        .windows = study->windows,
        .inclusive = options->carm.analysis.inclusive && study->analysis->region_name,
        .accumulate = options->accumulate,
        .minimum_duration = options->minimum_duration,
    };
    return 0;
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

static int view(struct invocation *invocation, struct error *error)
{
    struct options *options = invocation->options;
    struct showing showing = {.invocation = invocation, .options = options};
    int status = -1;
    if (check_options(options, error) == 0 &&
        carm_prepare(&showing.study, &options->carm, invocation->operands[0], invocation, error) == 0)
        status = options->html ? write_html(&showing, error) : serve(&showing, error);
    carm_release(&showing.study);
    return status;
}

#define MEMBER(name) offsetof(struct options, name)

static const struct option_row view_rows[] = {
    {"html", "FILE", "write the page as one file, and start no server", option_string, MEMBER(html)},
    {"port", "N", "listen on this port (any free one)", option_unsigned, MEMBER(port)},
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

static const struct options defaults = {.carm.analysis.guess_regions = true,
                                        .minimum_duration = USUAL_MINIMUM_DURATION};

const struct command view_command = {
    .name = "view",
    .usage = "[IN...] [--roofs FILE] [--window CSV] [--by CHANNEL] [--port N] [--html FILE]",
    .summary = "explore a trace's roofline in a browser",
    .details = "Serves a page on 127.0.0.1 and prints its address, then the path of each window that the\n"
               "page exports. It runs until it is interrupted. IN is a trace that `travert carm` takes.\n",
    .flags = COMMAND_READS | COMMAND_JOINS,
    .groups = groups,
    .options_size = sizeof(struct options),
    .defaults = &defaults,
    .run = view,
};
