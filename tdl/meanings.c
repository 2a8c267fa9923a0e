#include "tdl/meanings.h"

#include <stdlib.h>

#include "tdl/machine/machine.h"
#include "tdl/syntax/description.h"

/* The rules work on one channel and one value of their own, which stand in for the caller's. */
struct meanings {
    struct description *description;
    struct program *program;
    struct definitions *definitions;
    struct machine *machine;
    struct run run;
};

enum { RECORD_VALUE, RECORD_CHANNEL };

static const struct record_field it = {"it", RECORD_HANDLE};
static const struct record_kind kinds[] = {
    [RECORD_VALUE] = {"Value", &it, 1}, [RECORD_CHANNEL] = {"Channel", &it, 1}};
static const struct record_library library = {"definitions", kinds, COUNT_OF(kinds)};

static int start_rules(struct meanings *meanings, struct error *error)
{
    struct compile_options options = {.libraries = (const struct record_library *const[]){&library, NULL}};
    run_init(&meanings->run);
    meanings->description = description_load("formats/common/meanings.tdl", true, error);
    meanings->program =
        meanings->description ? program_compile(meanings->description, &options, error) : NULL;
    meanings->definitions = meanings->program ? definitions_create(error) : NULL;
    if (!meanings->definitions)
        return -1;
    meanings->machine = machine_create(meanings->program, meanings->definitions, &meanings->run, error);
    if (!meanings->machine)
        return -1;
    meanings->machine->gives_meanings = true;
    machine_start(meanings->machine, meanings->program->on_begin);
    struct cell name = cell_text(text_of(""));
    bool is_ready = machine_run(meanings->machine, &(struct batch){0}, error) > 0 &&
                    objects_find_channel(meanings->machine, CHANNEL_STATE, &name) &&
                    objects_find_value(meanings->machine, 1, &name);
    return is_ready ? 0 : -1;
}

/* Starts the rules on first use. NULL on failure. */
static struct definitions *stand_ins(struct meanings **meanings, struct error *error)
{
    if (*meanings)
        return (*meanings)->definitions;
    *meanings = calloc(1, sizeof **meanings);
    if (!*meanings)
        fail_memory(error);
    else if (start_rules(*meanings, error) == 0)
        return (*meanings)->definitions;
    meanings_destroy(*meanings);
    *meanings = NULL;
    return NULL;
}

static int run_rules(struct meanings *meanings, unsigned kind, struct error *error)
{
    struct cell record[] = {{.length = kind},
                            cell_handle(kind == RECORD_VALUE ? CELL_VALUE : CELL_CHANNEL, 1)};
    meanings->definitions->change_count = 0;
    machine_feed(meanings->machine, meanings->program->sources[0].records, record, COUNT_OF(record));
    return machine_run(meanings->machine, &(struct batch){0}, error) < 0 ? -1 : 0;
}

int meaning_of_label(struct meanings **meanings, const char *label, struct value *meaning,
                     struct error *error)
{
    struct definitions *definitions = stand_ins(meanings, error);
    if (!definitions)
        return -1;
    definitions->values[1] = blank_value;
    definitions->values[1].channel = 1;
    definitions->values[1].label = label;
    int status = run_rules(*meanings, RECORD_VALUE, error);
    *meaning = definitions->values[1];
    return status;
}

int meanings_complete_channel(struct meanings **meanings, struct channel *channel, struct error *error)
{
    struct definitions *definitions = stand_ins(meanings, error);
    if (!definitions)
        return -1;
    definitions->channels[1] = *channel;
    if (run_rules(*meanings, RECORD_CHANNEL, error))
        return -1;
    const struct channel *meaning = &definitions->channels[1];
    channel->identity = *channel->identity ? channel->identity : meaning->identity;
    channel->argument = channel->argument ? channel->argument : meaning->argument;
    channel->flags |= meaning->flags & CHANNEL_REGIONS;
    return 0;
}

void meanings_destroy(struct meanings *meanings)
{
    if (!meanings)
        return;
    machine_destroy(meanings->machine);
    definitions_destroy(meanings->definitions);
    program_destroy(meanings->program);
    description_destroy(meanings->description);
    free(meanings);
}
