#include "carm/bursts/context.h"

#include <stdlib.h>

#include "io/path.h"

/* A state that the trace only names is taken as work. */
static bool activity_works(enum activity activity)
{
    return activity == ACTIVITY_RUNNING || activity == ACTIVITY_UNKNOWN || activity == ACTIVITY_INHERITED;
}

static int init_window(struct contexts *contexts, const char *window, struct error *error)
{
    struct analysis *analysis = contexts->analysis;
    contexts->has_semantic = window_is_file(window);
    if (contexts->has_semantic) {
        analysis->window_name = path_name(window);
        return semantic_load(&contexts->semantic, window, analysis, error);
    }

    if (follower_init(&contexts->window, window, &analysis->window_labels, contexts->definitions,
                      analysis->row_count, error))
        return fail_at(error, "the window is neither a file nor a channel");
    contexts->window.labels_numbers = follower_has_codes(&contexts->window);
    analysis->window_mode = contexts->window.labels_numbers ? WINDOW_CODES : WINDOW_GRADIENT;
    analysis->window_name =
        arena_copy(&analysis->arena, text_of(contexts->definitions->channels[contexts->window.channel].name));
    return analysis->window_name ? 0 : fail_memory(error);
}

static int init_regions(struct contexts *contexts, const char *by, bool inclusive, struct error *error)
{
    struct analysis *analysis = contexts->analysis;
    struct follower *regions = &contexts->regions;
    if (follower_init(regions, by, &analysis->regions, contexts->definitions, analysis->row_count, error))
        return -1;
    regions->labels_numbers = true;
    analysis->region_name =
        arena_copy(&analysis->arena, text_of(contexts->definitions->channels[regions->channel].name));
    if (!analysis->region_name)
        return fail_memory(error);
    return inclusive ? follower_keep_paths(regions, analysis->store, error) : 0;
}

static const char *choose_regions(const struct contexts *contexts, const struct analysis_options *options)
{
    if (options->by)
        return options->by;
    if (contexts->analysis->window_mode == WINDOW_CODES)
        return contexts->has_semantic ? NULL : options->window;
    if (contexts->analysis->device && contexts->analysis->device->kernels)
        return contexts->analysis->device->kernels;
    return options->guess_regions ? guess_region_channel(contexts->definitions) : NULL;
}

int contexts_init(struct contexts *contexts, struct analysis *analysis, const struct rows *rows,
                  const struct definitions *definitions, const struct analysis_options *options,
                  struct error *error)
{
    *contexts = (struct contexts){.analysis = analysis, .definitions = definitions};
    contexts->activities = activities_create(rows, definitions, error);
    if (!contexts->activities)
        return -1;
    size_t size = (size_t)definitions->value_count + 1;
    contexts->meanings = calloc(size, sizeof *contexts->meanings);
    contexts->state_of_value = calloc(size, sizeof *contexts->state_of_value);
    contexts->flat_states = calloc(contexts->analysis->row_count + (size_t)1, sizeof *contexts->flat_states);
    if (!contexts->meanings || !contexts->state_of_value || !contexts->flat_states)
        return fail_memory(error);

    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        const struct value *value = &definitions->values[id];
        if (definitions->channels[value->channel].priority > 0)
            contexts->meanings[id] = (uint8_t)value->activity;
    }
    if (options->window && init_window(contexts, options->window, error))
        return -1;

    const char *by = choose_regions(contexts, options);
    if (by)
        return init_regions(contexts, by, options->inclusive, error);
    contexts->window_gives_regions = analysis->window_mode == WINDOW_CODES;
    if (contexts->window_gives_regions)
        analysis->region_name = analysis->window_name;
    return 0;
}

void contexts_release(struct contexts *contexts)
{
    activities_destroy(contexts->activities);
    follower_release(&contexts->regions);
    follower_release(&contexts->window);
    semantic_release(&contexts->semantic);
    free(contexts->flat_states);
    free(contexts->meanings);
    free(contexts->state_of_value);
}

/* Gives STARTS_WAITING, 0 or -1. */
static int apply_state(struct contexts *contexts, uint32_t row, const struct event *event,
                       struct error *error)
{
    if (event->kind == EVENT_INTERVAL) {
        if (*interval_end(event) <= event->time)
            return 0;
        contexts->flat_states[row] = (struct flat_state){event->value, *interval_end(event)};
    } else if (event->kind == EVENT_SAMPLE || event->kind == EVENT_POINT) {
        return 0;
    } else if (activities_apply(contexts->activities, event, error)) {
        return -1;
    }
    return event->kind == EVENT_POP || activity_works(contexts->meanings[event->value]) ? 0 : STARTS_WAITING;
}

int contexts_apply(struct contexts *contexts, uint32_t row, const struct event *event, struct error *error)
{
    int changes = apply_state(contexts, row, event, error);
    if (changes < 0)
        return -1;
    if (contexts->window.follows &&
        follower_apply(&contexts->window, row, event, contexts->activities, error))
        return -1;
    if (!contexts->regions.follows)
        return changes;

    uint32_t before = contexts->regions.rows[row].label;
    if (follower_apply(&contexts->regions, row, event, contexts->activities, error))
        return -1;
    return contexts->regions.rows[row].label != before ? changes | CHANGES_REGION : changes;
}

static struct doing current_doing(const struct contexts *contexts, uint32_t row, int64_t time)
{
    const struct flat_state *flat = &contexts->flat_states[row];
    if (flat->value && time < flat->end)
        return (struct doing){contexts->meanings[flat->value], flat->value};
    bool known = activities_known(contexts->activities, row);
    return known ? activities_current(contexts->activities, row, time) : (struct doing){0};
}

void contexts_current(const struct contexts *contexts, uint32_t row, int64_t time, struct context *context)
{
    context->doing = current_doing(contexts, row, time);
    if (contexts->regions.follows)
        context->region = contexts->regions.rows[row];
    if (contexts->window.follows)
        context->window = contexts->window.rows[row];
}

/* The activity's own label, unless the trace has a better one. */
static bool has_own_label(const struct definitions *definitions, struct doing doing)
{
    const struct value *value = &definitions->values[doing.value];
    bool is_record = definitions->channels[value->channel].flags & CHANNEL_ACTIVITIES;
    return doing.activity == ACTIVITY_UNKNOWN || (is_record && !(value->flags & VALUE_UNNAMED));
}

static int label_state(struct contexts *contexts, struct doing doing, uint32_t *state, struct error *error)
{
    if (doing.activity == ACTIVITY_UNKNOWN && !doing.value)
        return 0;
    uint32_t *known =
        doing.value ? &contexts->state_of_value[doing.value] : &contexts->state_of_activity[doing.activity];
    if (UNLIKELY(!*known)) {
        const struct value *value = &contexts->definitions->values[doing.value];
        struct look shown = has_own_label(contexts->definitions, doing)
                                ? (struct look){value->label, value->colour}
                                : activity_looks[doing.activity];
        *known = labels_add(&contexts->analysis->states, text_of(shown.label), shown.colour);
    }
    *state = *known;
    return *known ? 0 : fail_memory(error);
}

static int label_window(struct contexts *contexts, const struct context *context, struct burst *burst,
                        struct error *error)
{
    if (contexts->has_semantic && semantic_apply(&contexts->semantic, burst, error))
        return -1;
    if (contexts->window.follows) {
        burst->flags |= BURST_IN_WINDOW;
        burst->window_value = context->window.number;
        burst->window_label = context->window.label;
    }
    if (burst->window_value == 0)
        burst->flags |= BURST_MASKED;
    if (!contexts->window_gives_regions || !burst->window_label)
        return 0;

    const struct label *label = &contexts->analysis->window_labels.items[burst->window_label];
    burst->region = labels_add(&contexts->analysis->regions, text_of(label->text), label->colour);
    return burst->region ? 0 : fail_memory(error);
}

int contexts_label(struct contexts *contexts, const struct context *context, struct burst *burst,
                   struct error *error)
{
    burst->region = context->region.path;
    if (!activity_works(context->doing.activity))
        burst->flags |= BURST_WAITING;
    if (label_state(contexts, context->doing, &burst->state, error))
        return -1;
    return contexts->analysis->window_mode ? label_window(contexts, context, burst, error) : 0;
}

const char *contexts_enclosing_region(const struct contexts *contexts, const struct context *context,
                                      const struct burst *burst)
{
    const struct analysis *analysis = contexts->analysis;
    const char *name = NULL;
    if (burst->window_value != 0)
        name = burst->window_label ? analysis->window_labels.items[burst->window_label].text : "a value";
    else if (context->region.label)
        name = analysis->regions.items[context->region.label].text;
    return name && strcmp(name, contexts->definitions->values[context->doing.value].label) != 0 ? name : NULL;
}
