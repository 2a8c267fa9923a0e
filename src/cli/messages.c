#include "cli/messages.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"
#include "cli/watch.h"

static enum verbosity verbosity;

/* In one write, so that the messages of a pipeline's processes do not mingle. */
static void print_line(struct buffer *line)
{
    watch_end_progress();
    buffer_append_string(line, "\n");
    fputs(line->failed ? "travert: out of memory\n" : buffer_string(line), stderr);
    buffer_release(line);
}

/* Newlines and tabs are kept, since a message may quote a line and put a caret beneath it. */
static void append_lines(struct buffer *out, const char *text)
{
    while (*text) {
        size_t plain = strcspn(text, "\n\t"), layout = strspn(text + plain, "\n\t");
        escape_terminal(out, (struct text){text, plain});
        buffer_append(out, text + plain, layout);
        text += plain + layout;
    }
}

void messages_print_error(const struct error *error)
{
    struct buffer line = {0};
    buffer_append_string(&line, "travert: ");
    append_lines(&line, error->text);
    print_line(&line);
}

void messages_set_verbosity(enum verbosity chosen)
{
    verbosity = chosen;
}

void messages_print_report(const struct report *report)
{
    static size_t printed;
    for (; report_finding(report, printed); printed++) {
        const struct finding *finding = report_finding(report, printed);
        if (verbosity < (finding->is_routine ? VERBOSITY_VERBOSE : VERBOSITY_NORMAL))
            continue;
        struct buffer line = {0};
        if (finding->level == FINDING_NOTE) {
            buffer_append_string(&line, "travert: note: ");
            append_lines(&line, finding->what);
        } else {
            buffer_printf(&line, "travert: warning: %" PRIu64 " ", finding->count);
            escape_terminal(&line, text_of(finding->what));
        }
        if (finding->place_count > 0) {
            buffer_append_string(&line, finding->count > 1 ? " (first: " : " (");
            escape_terminal(&line, text_of(finding->places[0]));
            buffer_append_string(&line, ")");
        }
        print_line(&line);
    }
}

int results_print(struct buffer *results, struct error *error)
{
    int status = 0;
    watch_end_progress();
    const char *text = buffer_string(results);
    if (results->failed)
        status = fail_memory(error);
    else if (fputs(text, stdout) == EOF)
        status = fail_errno(error, "cannot write to standard output");
    buffer_release(results);
    return status;
}

int results_announce(struct buffer *results, struct error *error)
{
    (void)fputs(buffer_string(results), stdout);
    (void)fflush(stdout);
    int status = results->failed ? fail_memory(error) : 0;
    buffer_release(results);
    return status;
}
