#include "tdl/reader.h"

#include <stdlib.h>

#include "io/guard.h"
#include "io/path.h"
#include "stages/correlate.h"
#include "stages/lanes.h"
#include "stages/order.h"
#include "tdl/machine/deferred.h"
#include "tdl/sources/feed.h"
#include "tdl/sources/files.h"
#include "tdl/sources/structured/walk.h"
#include "tdl/syntax/description.h"

enum { EXPLANATION_TARGET = 64 << 10 };

enum phase {
    PHASE_BEGIN,
    PHASE_SOURCE,
    PHASE_FILE,
    PHASE_OPEN,
    PHASE_RECORDS,
    PHASE_DEFERRED,
    PHASE_END,
    PHASE_DONE
};

struct open_file {
    struct input *input;
    struct feed *feed;
};

struct reader {
    struct source source;
    struct program *program;
    struct reader_request request;
    struct machine *machine;
    struct arena arena;

    enum phase phase;
    const struct source_plan *plan; /* being read */
    struct file_list files;
    size_t next_file;
    struct open_file current;
    struct open_file later[EARLY_WALK_LIMIT]; /* by their index, modulo that; empty if not opened early */
    struct mixing mixing;
};

static bool is_main(const struct reader *reader)
{
    return reader->plan == &reader->program->sources[reader->program->source_count - 1];
}

/* The first is the request's own path, which may be NULL. */
static const char *trace_path(const struct reader *reader, size_t index)
{
    return index ? reader->request.more_paths[index - 1] : reader->request.path;
}

static int add_file_beside(struct reader *reader, const char *path, const char *suffix, struct error *error)
{
    char *beside = path_is_folder(path) ? path_join(path, suffix) : path_with_suffix(path, suffix);
    if (!beside)
        return fail_memory(error);
    int status = path_is_file(beside) ? files_add(&reader->files, beside, error) : 0;
    free(beside);
    return status;
}

/* Many files of one folder cost one search. */
static int add_files_around(struct reader *reader, const char *pattern, struct error *error)
{
    struct file_list folders = {0};
    int status = 0;
    for (size_t i = 0; i <= reader->request.more_path_count && status == 0; i++) {
        const char *path = trace_path(reader, i);
        char *folder = path_is_folder(path) ? strdup(path) : path_folder(path);
        status = folder ? files_add(&folders, folder, error) : fail_memory(error);
        free(folder);
    }
    files_sort(&folders);
    for (size_t i = 0; i < folders.count && status == 0; i++)
        status = files_find(&reader->files, folders.paths[i], pattern, error);
    files_release(&folders);
    return status;
}

static int list_side_files(struct reader *reader, struct error *error)
{
    const struct declaration *side = reader->plan->declaration;
    const struct source_syntax *syntax = side->source;
    const char *given = settings_find(reader->request.settings, text_of("set"), text_of(side->name));
    if (given)
        return files_add(&reader->files, given, error);
    const char *path = reader->request.path;
    int status = path && !syntax->beside ? add_files_around(reader, syntax->files, error) : 0;
    for (size_t i = 0; path && syntax->beside && i <= reader->request.more_path_count && status == 0; i++)
        status = add_file_beside(reader, trace_path(reader, i), syntax->beside, error);
    if (status || reader->files.count || syntax->optional)
        return status;
    return fail(error, "%s: its side file %s is missing; name it with --set %s=FILE",
                path ? path : "standard input", syntax->beside ? syntax->beside : syntax->files, side->name);
}

static int add_main_files(struct reader *reader, const char *path, struct error *error)
{
    const char *pattern = reader->plan->declaration->source->files;
    size_t count = reader->files.count;
    if (reader->plan->library && !path)
        return fail(error, "standard input: this format is made of several files, and needs a path");
    if (reader->plan->library || !path || !path_is_folder(path))
        return files_add(&reader->files, path ? path : "-", error);
    if (!pattern)
        return fail(error, "%s: is a folder, and the description reads one file", path);
    if (files_find(&reader->files, path, pattern, error))
        return -1;
    return reader->files.count > count ? 0 : fail(error, "%s: has no file that matches %s", path, pattern);
}

static int list_main_files(struct reader *reader, struct error *error)
{
    for (size_t i = 0; i <= reader->request.more_path_count; i++)
        if (add_main_files(reader, trace_path(reader, i), error))
            return -1;
    return 0;
}

static int enter_source(struct reader *reader, struct error *error)
{
    struct machine *machine = reader->machine;
    const uint64_t *unhandled = machine->unhandled;
    for (size_t i = 0; reader->plan && i < reader->plan->record_count; i++) {
        struct buffer what = {0};
        if (unhandled[i]) {
            buffer_printf(&what, "%s records have no rule, and are left out", reader->plan->records[i].name);
            report_count(reader->source.run->report, FINDING_LEFT_OUT, buffer_string(&what), unhandled[i],
                         NULL);
        }
        buffer_release(&what);
    }
    if (is_main(reader)) {
        reader->phase = PHASE_DEFERRED;
        return 0;
    }
    reader->plan = reader->plan ? reader->plan + 1 : reader->program->sources;
    reader->phase = PHASE_FILE;
    reader->next_file = 0;
    files_release(&reader->files);
    machine->path = NULL;
    machine->zone = reader->plan->declaration->source->zone;
    machine->unhandled =
        arena_allocate(&reader->arena, (reader->plan->record_count + 1) * sizeof *machine->unhandled);
    if (!machine->unhandled)
        return fail_memory(error);
    int status = is_main(reader) ? list_main_files(reader, error) : list_side_files(reader, error);
    files_sort(&reader->files);
    return status;
}

static void enter_file(struct reader *reader)
{
    struct machine *machine = reader->machine;
    reader->phase = reader->next_file < reader->files.count ? PHASE_OPEN : PHASE_SOURCE;
    if (reader->phase == PHASE_SOURCE)
        return;
    const char *path = reader->files.paths[reader->next_file];
    machine->path = path_is_standard(path) ? NULL : path;
    dictionary_release(&machine->clocks, &machine->budget);
    if (is_main(reader))
        machine_start(machine, reader->program->on_file);
}

static void release_file(struct open_file *file)
{
    if (file->feed)
        file->feed->destroy(file->feed);
    input_close(file->input);
    *file = (struct open_file){0};
}

static bool is_given(const struct reader *reader, const char *path)
{
    const struct reader_request *request = &reader->request;
    return is_main(reader) && request->input && (!request->path || strcmp(path, request->path) == 0);
}

static struct open_file open_path(struct reader *reader, const char *path, struct error *error)
{
    struct reader_request *request = &reader->request;
    const struct source_syntax *syntax = reader->plan->declaration->source;
    struct open_file file = {0};
    if (reader->plan->library) {
        struct record_request archive = {path, request->shard, request->shard_count, reader->source.run};
        file.feed = library_feed_create(reader->machine, reader->plan, &archive, &reader->mixing);
        return file;
    }
    file.input = is_given(reader, path) ? request->input : input_open(path, reader->source.run, error);
    request->input = request->input == file.input ? NULL : request->input;
    if (file.input && syntax->kind == SOURCE_TEXT)
        file.feed = text_feed_create(reader->machine, reader->plan, file.input);
    else if (file.input && syntax->structure)
        file.feed = structured_feed_create(reader->machine, reader->plan, file.input, &reader->files,
                                           request->is_example && is_main(reader), &reader->mixing);
    else if (file.input)
        file.feed = binary_feed_create(reader->machine, reader->plan, file.input);
    return file;
}

/* A database has its tables to read side by side. A file that cannot be opened now fails in its turn. */
static void open_later_files(struct reader *reader, struct error *error)
{
    const struct structure_kind *structure = reader->plan->declaration->source->structure;
    size_t end = reader->next_file +
                 (structure && !structure->has_queries ? walk_early_count(reader->source.run, structure) : 0);
    for (size_t i = reader->next_file; i < end && i < reader->files.count; i++) {
        struct open_file *file = &reader->later[i % EARLY_WALK_LIMIT];
        const char *path = reader->files.paths[i];
        if (!file->feed && path_is_file(path) && !is_given(reader, path))
            *file = open_path(reader, path, error);
        if (!file->feed)
            release_file(file);
    }
}

static int open_file(struct reader *reader, struct error *error)
{
    struct open_file *early = &reader->later[reader->next_file % EARLY_WALK_LIMIT];
    const char *path = reader->files.paths[reader->next_file++];
    const struct structure_kind *structure = reader->plan->declaration->source->structure;
    reader->phase = PHASE_RECORDS;
    if (structure && structure->files)
        reader->next_file = reader->files.count;
    reader->current = early->feed ? *early : open_path(reader, path, error);
    *early = (struct open_file){0};
    if (!reader->current.feed)
        return -1;
    open_later_files(reader, error);
    return 0;
}

static void close_file(struct reader *reader)
{
    release_file(&reader->current);
    reader->phase = PHASE_FILE;
    if (reader->machine)
        reader->machine->position.file = NULL;
}

static enum feed_status feed_records(struct reader *reader, bool may_wait)
{
    for (struct open_file *file = reader->later; file < reader->later + EARLY_WALK_LIMIT; file++)
        if (file->feed)
            file->feed->start_early(file->feed);
    enum feed_status status = reader->current.feed->next(reader->current.feed, may_wait);
    if (status == FEED_ENDED)
        close_file(reader);
    return status == FEED_ENDED ? FEED_GAVE : status;
}

static int replay_deferred(struct reader *reader, struct error *error)
{
    struct machine *machine = reader->machine;
    int status = deferred_replay(machine, error);
    machine->replaying = status > 0;
    if (status == 0) {
        machine->position.file = NULL;
        reader->phase = PHASE_END;
        machine_start(machine, reader->program->on_end);
    }
    return status;
}

/* Gives the idle machine its next piece of work, if there is any. */
static enum feed_status give_work(struct reader *reader, bool may_wait, struct error *error)
{
    switch (reader->phase) {
    case PHASE_BEGIN:
        machine_start(reader->machine, reader->program->on_begin);
        reader->phase = PHASE_SOURCE;
        return FEED_GAVE;
    case PHASE_SOURCE:
        return enter_source(reader, error) ? FEED_FAILED : FEED_GAVE;
    case PHASE_FILE:
        enter_file(reader);
        return FEED_GAVE;
    case PHASE_OPEN:
        return open_file(reader, error) ? FEED_FAILED : FEED_GAVE;
    case PHASE_RECORDS:
        return feed_records(reader, may_wait);
    case PHASE_DEFERRED:
        return replay_deferred(reader, error) < 0 ? FEED_FAILED : FEED_GAVE;
    default:
        reader->phase = PHASE_DONE;
        machine_release_tables(reader->machine);
        if (reader->machine->emptiness && reader->source.definitions->container_count == 0)
            return fail(error, "%s", reader->machine->emptiness);
        return FEED_ENDED;
    }
}

static void drop_repeated(struct feed *feed, struct batch *batch)
{
    size_t size = feed->repeated < batch->length ? (size_t)feed->repeated : batch->length;
    if (size == 0)
        return;
    batch->length -= size;
    memmove(batch->bytes, batch->bytes + size, batch->length);
    feed->repeated -= size;
}

static int next_events(struct source *source, struct batch *batch, struct error *error)
{
    struct reader *reader = (struct reader *)source;
    const struct buffer *explanation = reader->request.explanation;
    if (reader->phase == PHASE_DONE)
        return 0;
    for (;;) {
        int idle = machine_run(reader->machine, batch, error);
        if (reader->current.feed)
            drop_repeated(reader->current.feed, batch);
        if (idle <= 0)
            return idle < 0 ? -1 : 1;
        if (explanation && explanation->length > EXPLANATION_TARGET)
            return 1;
        bool has_news = batch->length || (explanation && explanation->length);
        enum feed_status status = give_work(reader, !has_news, error);
        if (status != FEED_GAVE)
            return status == FEED_FAILED ? -1 : 1;
    }
}

static void release_request(struct program *program, const struct reader_request *request)
{
    input_close(request->input);
    if (request->owned_description)
        program_destroy(program);
    description_destroy(request->owned_description);
}

static void destroy_reader(struct source *source)
{
    struct reader *reader = (struct reader *)source;
    close_file(reader);
    for (size_t i = 0; i < EARLY_WALK_LIMIT; i++)
        release_file(&reader->later[i]);
    machine_destroy(reader->machine);
    definitions_destroy(source->definitions);
    files_release(&reader->files);
    release_request(reader->program, &reader->request);
    arena_release(&reader->arena);
    free(reader);
}

/* The caller's strings need not outlive the call. */
static int copy_request(struct reader *reader)
{
    struct reader_request *request = &reader->request;
    struct read_setting *items =
        arena_allocate(&reader->arena, (request->settings.count + 1) * sizeof *items);
    if (!items)
        return -1;
    for (size_t i = 0; i < request->settings.count; i++) {
        items[i].option = arena_copy(&reader->arena, text_of(request->settings.items[i].option));
        items[i].text = arena_copy(&reader->arena, text_of(request->settings.items[i].text));
        if (!items[i].option || !items[i].text)
            return -1;
    }
    request->settings.items = items;
    const char *path = request->path;
    request->path = path ? arena_copy(&reader->arena, text_of(path)) : NULL;
    return path && !request->path ? -1 : 0;
}

static int prepare_reader(struct reader *reader, struct error *error)
{
    const struct program *program = reader->program;
    if (reader->request.more_path_count && program->sources[program->source_count - 1].library)
        return fail_usage(error, "%s: an archive is a whole trace; join several with `travert merge`",
                          reader->request.path);
    /* They are opened late, and no output may replace one meanwhile. */
    for (size_t i = 0; i < reader->request.more_path_count; i++)
        if (guard_path(reader->request.more_paths[i], error))
            return -1;
    program_report_warnings(program, reader->source.run->report);
    const char *format = program->description->name;
    struct definitions *definitions = reader->source.definitions = definitions_create(error);
    if (!definitions ||
        define_facts(definitions, &(struct trace_facts){.format = format ? format : ""}, error))
        return -1;
    if (copy_request(reader))
        return fail_memory(error);
    reader->machine = machine_create(reader->program, definitions, reader->source.run, error);
    if (!reader->machine)
        return -1;
    reader->machine->trace_name = reader->request.path ? reader->request.path : "standard input";
    reader->machine->settings = reader->request.settings;
    reader->machine->explanation = reader->request.explanation;
    return 0;
}

static enum correlation_kind correlation_of(void *context, uint32_t channel)
{
    const struct machine *machine = context;
    const struct channel_habits *habits = &machine->objects.habits[channel];
    return habits->chained ? CORRELATION_CHAINS : habits->correlated ? CORRELATION_CAUSES : CORRELATION_NONE;
}

static enum lane_use lane_use_of(void *context, const struct event *event)
{
    const struct machine *machine = context;
    if (event->kind != EVENT_INTERVAL)
        return event_is_link(event) && correlation_of(context, event->channel) ? LANES_FOLLOW : LANES_NONE;
    const struct objects *objects = &machine->objects;
    enum lane_use use =
        event->container < objects->lane_capacity ? objects->lanes[event->container] : LANES_NONE;
    /* A kernel that runs while another does is no part of it. */
    return use == LANES_NESTED && value_device_work(&machine->definitions->values[event->value]) ? LANES_FLAT
                                                                                                 : use;
}

struct source *reader_open(struct program *program, const struct reader_request *request, struct run *run,
                           struct error *error)
{
    struct reader *reader = malloc(sizeof *reader);
    if (!reader) {
        release_request(program, request);
        fail_memory(error);
        return NULL;
    }
    *reader = (struct reader){
        .source = {next_events, destroy_reader, NULL, run, 0}, .program = program, .request = *request};
    reader->source.mixing = &reader->mixing;
    if (prepare_reader(reader, error)) {
        destroy_reader(&reader->source);
        return NULL;
    }
    if (request->explanation)
        return &reader->source;
    if (program->uses_lanes || program->correlates) {
        struct source *source = assign_lanes(&reader->source, lane_use_of, reader->machine, error);
        return program->correlates ? correlate_links(source, correlation_of, reader->machine, error) : source;
    }
    bool has_many_files =
        request->more_path_count || (!request->input && !program->sources[program->source_count - 1].library);
    return has_many_files ? order_events(&reader->source, error) : &reader->source;
}
