#include "formats/read.h"

#include "formats/choose.h"
#include "formats/stream/stream.h"
#include "io/guard.h"
#include "io/path.h"
#include "tdl/reader.h"
#include "tdl/syntax/description.h"

static struct program *compile_choice(const struct choice *choice, const struct read_options *options,
                                      struct error *error)
{
    struct clock unit;
    if (options->time_unit && !clock_of_unit(options->time_unit, &unit)) {
        fail_usage(error, "'%s' is no unit of time; use s, ms, us or ns", options->time_unit);
        return NULL;
    }
    struct compile_options how = {choice->dialect, options->time_unit, record_libraries,
                                  options->explanation != NULL};
    struct program *program = program_compile(choice->description, &how, error);
    if (program && options->shard_count > 1 && !program->sources[program->source_count - 1].library) {
        fail_usage(error, "--shard divides an OTF2 archive, and this trace is none");
        program_destroy(program);
        return NULL;
    }
    return program;
}

/* Shards may all describe one container, such as a node, and must not be taken for different runs. */
static struct source *mark_shard(struct source *source, const struct read_options *options,
                                 struct error *error)
{
    if (!source || options->shard_count <= 1)
        return source;
    struct trace_facts facts = source->definitions->facts;
    facts.whole = options->shard_count;
    if (define_facts(source->definitions, &facts, error) == 0)
        return source;
    source_destroy(source);
    return NULL;
}

static bool has_only_dates(const struct source_plan *source)
{
    bool has_date = false;
    for (const struct record_plan *plan = source->records; plan < source->records + source->record_count;
         plan++)
        for (size_t i = 0; i < plan->field_count; i++) {
            const struct field_syntax *field = plan->fields[i].syntax;
            if ((field->kind == KIND_TIME || field->kind == KIND_DURATION) && !field->unit.unit)
                return false;
            has_date |= field->kind == KIND_DATE;
        }
    return has_date;
}

static void note_unit(struct program *program, const struct choice *choice,
                      const struct read_options *options, struct report *report)
{
    const char *format = choice->dialect ? choice->dialect->name : choice->description->name;
    if (options->time_unit && !program->clock_assumed)
        report_note(report, "--time-unit does not apply to %s, whose unit is known",
                    format ? format : "this format");
    if (options->time_unit || !program->clock_assumed)
        return;
    const struct source_plan *source = &program->sources[program->source_count - 1];
    const struct source_syntax *syntax = source->declaration->source;
    program->notes_table_unit = syntax->kind == SOURCE_TEXT && syntax->header != HEADER_NONE;
    if (!program->notes_table_unit &&
        !((syntax->kind == SOURCE_TEXT || syntax->structure) && has_only_dates(source)))
        (choice->dialect ? report_routine_note : report_note)(
            report, "times are taken as %s%s%s; --time-unit sets another unit", program->clock.unit,
            choice->dialect ? ", as usual in " : "", choice->dialect ? format : "");
}

static struct source *read_described(const char *path, struct input *input, const struct choice *choice,
                                     const struct read_options *options, struct run *run, struct error *error)
{
    struct program *program = compile_choice(choice, options, error);
    if (!program) {
        description_destroy(choice->description);
        input_close(input);
        return NULL;
    }
    note_unit(program, choice, options, run->report);
    struct reader_request request = {.path = path_is_standard(path) ? NULL : path,
                                     .input = input,
                                     .more_paths = options->more_paths,
                                     .more_path_count = options->more_path_count,
                                     .settings = {options->settings, options->setting_count},
                                     .shard = options->shard,
                                     .shard_count = options->shard_count,
                                     .explanation = options->explanation,
                                     .owned_description = choice->description};
    if (program->sources[program->source_count - 1].library) {
        input_close(input);
        request.input = NULL;
    }
    return mark_shard(reader_open(program, &request, run, error), options, error);
}

struct source *read_trace(const char *path, const struct read_options *options, struct run *run,
                          struct error *error)
{
    bool is_folder = path_is_folder(path);
    struct input *input = is_folder ? NULL : input_open(path, run, error);
    if (is_folder ? guard_path(path, error) != 0 : !input)
        return NULL;
    struct choice choice;
    if (choose_description(path, input, options, run, &choice, error) ||
        (choice.is_stream && is_folder && fail(error, "%s: is a folder, and a stream is one file", path)) ||
        (choice.is_stream && options->more_path_count &&
         fail_usage(error, "%s: a stream is a whole trace; join several with `travert merge`", path))) {
        description_destroy(choice.description);
        input_close(input);
        return NULL;
    }
    return choice.is_stream ? read_stream(input, run, error)
                            : read_described(path, input, &choice, options, run, error);
}
