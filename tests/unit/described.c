#include "described.h"

#include <stdio.h>

#include "tdl/reader.h"
#include "tdl/syntax/description.h"

static char result[1 << 16];

static int run_description(struct text text, struct text input, struct buffer *explanation,
                           struct error *error)
{
    struct description *description = description_parse("t.tdl", text, error);
    struct program *program =
        description ? program_compile(description, &(struct compile_options){.explains = true}, error) : NULL;
    if (!program) {
        description_destroy(description);
        return -1;
    }
    struct run run;
    run_init(&run);
    struct reader_request request = {.input = input_from_memory("in", input, error),
                                     .explanation = explanation,
                                     .owned_description = description};
    struct source *source = reader_open(program, &request, &run, error);
    struct batch batch = {0};
    int status = source ? 1 : -1;
    while (status > 0)
        status = source_next(source, &batch, error);
    batch_release(&batch);
    source_destroy(source);
    return status;
}

const char *described(const char *body, struct text input)
{
    struct buffer text = {0}, explanation = {0};
    struct error error;
    buffer_printf(&text, "tdl 1; %s", body);
    if (run_description(buffer_text(&text), input, &explanation, &error))
        buffer_printf(&explanation, "error: %s", error.text);
    (void)snprintf(result, sizeof result, "%s", buffer_string(&explanation));
    buffer_release(&text);
    buffer_release(&explanation);
    return result;
}

const char *described_events(const char *body, struct text input)
{
    char *kept = result;
    for (const char *line = described(body, input); *line;) {
        size_t length = strcspn(line, "\n"), indent = strspn(line, " ");
        length += line[length] == '\n';
        if (strncmp(line, "in:", 3) != 0) {
            memmove(kept, line + indent, length - indent);
            kept += length - indent;
        }
        line += length;
    }
    *kept = '\0';
    return result;
}
