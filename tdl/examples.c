#include "tdl/examples.h"

#include <inttypes.h>

#include "tdl/detect.h"
#include "tdl/reader.h"
#include "tdl/sources/structured/kinds.h"
#include "tdl/syntax/description.h"

struct check {
    const struct description *description;
    const struct record_library *const *libraries;
    struct report *report;
    size_t count;
};

struct outcome {
    uint64_t counts[EVENT_KIND_COUNT];
    bool failed;
    struct error error;
};

static int count_events(struct source *source, struct outcome *outcome)
{
    struct batch batch = {0};
    int status = source ? 1 : -1;
    while (status > 0) {
        status = source_next(source, &batch, &outcome->error);
        for (const struct event *event = status > 0 ? batch_first(&batch) : NULL; event;
             event = batch_after(&batch, event))
            outcome->counts[event->kind]++;
    }
    batch_release(&batch);
    source_destroy(source);
    return status;
}

/* An example outside any dialect is read in the one that it looks like. */
static int run_example(const struct check *check, const struct declaration *dialect, struct text input,
                       struct outcome *outcome)
{
    struct evidence evidence = {.libraries = check->libraries};
    int status = evidence_set_head(&evidence, input, &outcome->error);
    if (status == 0 && !dialect)
        dialect = detect_dialect(check->description, &evidence);
    evidence_release(&evidence);
    struct compile_options options = {.dialect = dialect, .libraries = check->libraries};
    struct program *program = status ? NULL : program_compile(check->description, &options, &outcome->error);
    struct reader_request request = {
        .input = program ? input_from_memory("example", input, &outcome->error) : NULL, .is_example = true};
    struct run run;
    run_init(&run);
    status =
        request.input ? count_events(reader_open(program, &request, &run, &outcome->error), outcome) : -1;
    program_destroy(program);
    return status;
}

static void check_examples(struct diagnostics *diagnostics, struct check *check,
                           const struct declaration *dialect)
{
    const struct structure_kind *structure =
        description_main_source(check->description, dialect)->source->structure;
    const struct declaration *declaration = dialect ? dialect->members : check->description->declarations;
    for (; declaration; declaration = declaration->next) {
        if (declaration->kind == DECLARATION_DIALECT)
            check_examples(diagnostics, check, declaration);
        if (declaration->kind != DECLARATION_EXAMPLE || (structure && !structure->open))
            continue;
        struct outcome outcome = {0};
        outcome.failed = run_example(check, dialect, declaration->example.input, &outcome) != 0;
        const struct example *example = &declaration->example;
        if (outcome.failed && !(example->failure && strstr(outcome.error.text, example->failure)))
            diagnose(diagnostics, declaration->place, "this example fails: %.250s", outcome.error.text);
        if (!outcome.failed && example->failure)
            diagnose(diagnostics, declaration->place, "this example does not fail");
        for (const struct pair *count = example->counts; count && !outcome.failed; count = count->next) {
            int64_t kind = count->key->literal.integer;
            if (count->value->literal.kind != CELL_INTEGER ||
                (uint64_t)count->value->literal.integer != outcome.counts[kind])
                diagnose(diagnostics, count->value->place, "the example gives %" PRIu64 " %s",
                         outcome.counts[kind], event_kind_names[kind]);
        }
        check->count++;
    }
}

static void check_all_examples(struct diagnostics *diagnostics, void *check)
{
    check_examples(diagnostics, check, NULL);
}

static int check_compiles(const struct check *check, const struct declaration *dialect, struct error *error)
{
    struct compile_options options = {.dialect = dialect, .libraries = check->libraries};
    struct program *program = program_compile(check->description, &options, error);
    if (program)
        program_report_warnings(program, check->report);
    program_destroy(program);
    return program ? 0 : -1;
}

int examples_check(const struct description *description, const struct record_library *const *libraries,
                   struct report *report, size_t *count, struct error *error)
{
    struct check check = {description, libraries, report, 0};
    if (check_compiles(&check, NULL, error))
        return -1;
    for (const struct declaration *declaration = description->declarations; declaration;
         declaration = declaration->next)
        if (declaration->kind == DECLARATION_DIALECT && check_compiles(&check, declaration, error))
            return -1;
    struct arena arena = {0};
    int status = diagnostics_run(&arena, check_all_examples, &check, error);
    arena_release(&arena);
    *count = check.count;
    return status;
}
