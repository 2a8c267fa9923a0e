#include "formats/paraver/write/views.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/digits.h"
#include "formats/paraver/extrae.h"
#include "io/path.h"

enum { SLUG_LIMIT = 48, SUFFIX_SIZE = SLUG_LIMIT + 32, GENERAL_VIEW_LIMIT = 16 };

static const uint32_t mpi_types[] = {MPI_TYPE_POINT_TO_POINT, MPI_TYPE_COLLECTIVE, MPI_TYPE_OTHER,
                                     MPI_TYPE_ONE_SIDED, MPI_TYPE_IO};
static const uint32_t kernel_types[] = {TYPE_CUDA_KERNEL, TYPE_CUDA_KERNEL + TYPE_HIP_OFFSET};
static const char *const ipc_counters[] = {"PAPI_TOT_INS", "PAPI_TOT_CYC"};

/* Of two views with one name, the earlier gets it. */
struct view_list {
    const struct views *views;
    struct view *items;
    uint32_t count;
};

static bool has_extra_view(const struct write_options *options, uint32_t type)
{
    for (size_t i = 0; i < options->view_count; i++) {
        if (options->views[i].type == type)
            return true;
    }
    return false;
}

static void watch(struct views *views, uint32_t number)
{
    uint32_t type = legend_find_type(views->trace.legend, number);
    if (type)
        census_watch(&views->census, type);
}

/* The general views show these. A type from a Paraver trace has a label of its own, and a view by that name.
 */
static bool is_shown_otherwise(const struct event_type *type)
{
    bool has_kernels = type->number == kernel_types[0] || type->number == kernel_types[1];
    return extrae_type_is_mpi(type->number) ||
           (has_kernels && type->label == extrae_type_label(type->number));
}

static void choose_types(struct views *views)
{
    static const enum shape shapes[] = {SHAPE_STACK, SHAPE_COUNTER, SHAPE_LEVEL};
    const struct legend *legend = views->trace.legend;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (uint32_t index = FIRST_EVENT_TYPE; index < legend->type_count; index++) {
            const struct event_type *type = &legend->types[index];
            if (type->shape != shapes[i] || !type->is_used || is_shown_otherwise(type) ||
                has_extra_view(views->options, type->number))
                continue;
            if (views->type_count < TYPE_VIEW_LIMIT) {
                views->types[views->type_count] = index;
                census_watch(&views->census, index);
            }
            views->type_count++;
        }
    }
}

int views_init(struct views *views, const struct write_options *options, const struct mapping *mapping,
               const struct rows *rows, struct error *error)
{
    const struct legend *legend = &mapping->legend;
    views->options = options;
    views->mapping = mapping;
    views->trace = (struct cfg_trace){legend, rows, &views->census};
    if (census_init(&views->census, legend->type_count))
        return fail_memory(error);

    choose_types(views);
    for (uint32_t type = FIRST_EVENT_TYPE; type < legend->type_count; type++) {
        if (extrae_type_label(legend->types[type].number))
            census_watch(&views->census, type);
    }
    watch(views, TYPE_USER_FUNCTION);
    for (size_t i = 0; i < COUNT_OF(ipc_counters); i++)
        watch(views, extrae_counter_type(ipc_counters[i]));
    for (size_t i = 0; i < options->view_count; i++)
        watch(views, options->views[i].type);
    return census_begin(&views->census, rows->count) ? fail_memory(error) : 0;
}

void views_release(struct views *views)
{
    census_release(&views->census);
}

/* Those of the numbers that have events. */
static struct type_list find_types(const struct views *views, const uint32_t *numbers, size_t count)
{
    struct type_list found = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t type = legend_find_type(views->trace.legend, numbers[i]);
        uint32_t column = views->census.columns[type];
        if (column != COLUMN_UNWATCHED && census_highest(&views->census, column))
            found.items[found.count++] = type;
    }
    return found;
}

/* Its types are empty if the type has no events. */
static struct view view_of_type(const struct views *views, uint32_t number)
{
    const struct event_type *type =
        &views->trace.legend->types[legend_find_type(views->trace.legend, number)];
    const char *label = type->label ? type->label : "";
    struct view view = {
        .timeline = {.name = label, .title = label, .type = number},
        .reading = type->shape == SHAPE_STACK ? READ_STACK : READ_LAST,
        .types = find_types(views, &number, 1),
    };
    view.timeline.is_gradient = type->shape == SHAPE_COUNTER || type->shape == SHAPE_LEVEL;
    view.reading = type->shape == SHAPE_COUNTER ? READ_NEXT : view.reading;
    return view;
}

/* Adds a view only if it has something to show. A table needs a column for each value up to the highest. */
static void add_general(struct view_list *list, struct view view, const char *name, const char *title)
{
    const struct cfg_trace *trace = &list->views->trace;
    view.timeline.name = name;
    view.timeline.title = title;
    view.timeline.type = 0;
    if (cfg_count_rows(trace, &view) && (!view.statistic || cfg_highest(trace, &view.types) != UINT64_MAX))
        list->items[list->count++] = view;
}

static void add_timelines(struct view_list *list)
{
    const struct views *views = list->views;
    add_general(list, (struct view){.timeline.is_gradient = true, .reading = READ_USEFUL}, "useful_duration",
                "Useful duration");

    /* Each runtime numbers its own kernels, so one view cannot label both. */
    static const char *const kernel_names[] = {"gpu_kernels", "hip_kernels"};
    uint32_t before = list->count;
    for (size_t i = 0; i < COUNT_OF(kernel_types); i++)
        add_general(list, view_of_type(views, kernel_types[i]), kernel_names[list->count - before],
                    "GPU kernels");

    uint32_t counters[] = {extrae_counter_type(ipc_counters[0]), extrae_counter_type(ipc_counters[1])};
    struct view ipc = {.timeline.is_gradient = true, .reading = READ_RATIO};
    ipc.types = find_types(views, counters, COUNT_OF(counters));
    add_general(list, ipc, "ipc", "Instructions per cycle");
}

/* The user functions, or else the stack with the most kinds of useful work, or else with the most values.
 * A stack of one value, such as Extrae's for flushing, is not worth a profile. */
static struct view view_of_regions(const struct views *views)
{
    const struct mapping *mapping = views->mapping;
    struct view best = view_of_type(views, TYPE_USER_FUNCTION);
    uint64_t most = best.types.count ? UINT64_MAX : 1;
    for (size_t i = 0; i < views->type_count && i < TYPE_VIEW_LIMIT && most < UINT64_MAX; i++) {
        const struct event_type *type = &mapping->legend.types[views->types[i]];
        if (type->shape != SHAPE_STACK)
            continue;
        uint64_t score = 0;
        for (uint32_t id = 1; id <= mapping->definitions->value_count; id++) {
            if (mapping->values[id].type == views->types[i] && mapping->survey->values_used[id])
                score += mapping->definitions->values[id].activity == ACTIVITY_RUNNING ? VALUE_LIMIT : 1;
        }
        if (score > most) {
            best = view_of_type(views, type->number);
            most = score;
        }
    }
    return best;
}

/* The types of the calls that the source has on one stack with a type's regions. */
static struct type_list find_calls(const struct views *views, uint32_t type)
{
    const struct mapping *mapping = views->mapping;
    uint32_t numbers[COUNT_OF((struct type_list){0}.items) - 1];
    size_t count = 0;
    for (uint32_t id = 1; id <= mapping->definitions->value_count; id++) {
        uint32_t own = mapping->values[id].type;
        if (!own || own == type || mapping->channels[mapping->definitions->values[id].channel].type != type)
            continue;
        size_t at = 0;
        while (at < count && numbers[at] < mapping->legend.types[own].number)
            at++;
        if (count == COUNT_OF(numbers) || (at < count && numbers[at] == mapping->legend.types[own].number))
            continue;
        memmove(&numbers[at + 1], &numbers[at], (count++ - at) * sizeof *numbers);
        numbers[at] = mapping->legend.types[own].number;
    }
    return find_types(views, numbers, count);
}

static void add_tables(struct view_list *list, struct view mpi, struct view regions)
{
    mpi.statistic = regions.statistic = "Time";
    regions.ranks_values = true;
    add_general(list, mpi, "mpi_profile", "MPI profile");
    if (regions.types.count)
        regions.calls = find_calls(list->views, regions.types.items[0]);
    add_general(list, regions, "region_profile", "Region profile (exclusive time)");

    struct view matrix = {.reading = READ_MESSAGES, .statistic = "#Sends"};
    add_general(list, matrix, "communication_matrix", "Messages from row to column");
    matrix.statistic = "Bytes sent";
    if (census_highest(&list->views->census, COLUMN_SENT) > 1)
        add_general(list, matrix, "communication_bytes", "Bytes from row to column");
}

static void add_if_it_occurs(struct view_list *list, struct view view)
{
    if (view.types.count)
        list->items[list->count++] = view;
}

static void list_views(struct view_list *list)
{
    const struct views *views = list->views;
    struct view states = {.timeline = {.name = "states", .title = "States"}, .reading = READ_STATES};
    struct view mpi = {
        .timeline = {.name = "mpi", .title = "MPI calls", .type = MPI_TYPE_POINT_TO_POINT},
        .reading = READ_STACK,
        .types = find_types(views, mpi_types, COUNT_OF(mpi_types)),
        .draws_messages = true,
    };
    /* Many lines would hide the workers and GPUs between the ranks. The MPI view still has them. */
    states.draws_messages = !census_has_many_messages(&views->census) ||
                            !cfg_draws_messages(&views->trace, &mpi) ||
                            cfg_count_rows(&views->trace, &states) == cfg_count_rows(&views->trace, &mpi);
    list->items[list->count++] = states;
    add_if_it_occurs(list, mpi);
    for (size_t i = 0; i < views->options->view_count; i++) {
        const struct timeline_view *extra = &views->options->views[i];
        add_if_it_occurs(list, (struct view){.timeline = *extra,
                                             .reading = READ_LAST,
                                             .types = find_types(views, &extra->type, 1)});
    }
    struct view regions = view_of_regions(views);
    for (size_t i = 0; i < views->type_count && i < TYPE_VIEW_LIMIT; i++) {
        struct view view = view_of_type(views, views->trace.legend->types[views->types[i]].number);
        view.is_minor = view.timeline.type != regions.timeline.type;
        add_if_it_occurs(list, view);
    }
    add_timelines(list);
    add_tables(list, mpi, regions);
}

/* Letters and digits in lower case, with one underscore for whatever lies between them. */
static void make_slug(char slug[SLUG_LIMIT + 1], const char *name)
{
    size_t length = 0;
    for (; *name && length < SLUG_LIMIT && (length == 0 || (*name != '[' && *name != '(')); name++) {
        char character = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        if (is_digit(character) || (character >= 'a' && character <= 'z'))
            slug[length++] = character;
        else if (length && slug[length - 1] != '_')
            slug[length++] = '_';
    }
    slug[length - (length && slug[length - 1] == '_')] = '\0';
}

/* `names` has those of the files so far. */
static struct output *add_file(struct outputs *outputs, const char *trace, const struct timeline_view *view,
                               struct names *names, struct error *error)
{
    char slug[SLUG_LIMIT + 1];
    char suffix[SUFFIX_SIZE];
    make_slug(slug, view->name);
    if (*slug && !names_find(names, 0, text_of(slug)))
        (void)snprintf(suffix, sizeof suffix, ".%s.cfg", slug);
    else
        (void)snprintf(suffix, sizeof suffix, ".%s%s%" PRIu32 ".cfg", slug, *slug ? "." : "type.",
                       view->type);

    char *path = path_with_suffix(trace, suffix);
    struct output *output = NULL;
    if (path && names_add(names, 0, text_of(slug)))
        output = outputs_add(outputs, path, error);
    else
        fail_memory(error);
    free(path);
    return output;
}

static int write_listed(const struct view_list *list, struct outputs *outputs, struct names *names,
                        struct error *error)
{
    uint32_t next_place[2] = {0}; /* for major and for minor views */
    for (uint32_t i = 0; i < list->count; i++)
        next_place[true] += !list->items[i].is_minor;
    for (uint32_t i = 0; i < list->count; i++) {
        const struct view *view = &list->items[i];
        struct output *output = add_file(outputs, list->views->options->path, &view->timeline, names, error);
        if (!output || cfg_write(output, &list->views->trace, view, next_place[view->is_minor]++, error))
            return -1;
        output_close(output);
    }
    return 0;
}

int views_write(const struct views *views, struct outputs *outputs, struct report *report,
                struct error *error)
{
    size_t limit = GENERAL_VIEW_LIMIT + views->options->view_count + TYPE_VIEW_LIMIT;
    struct view_list list = {.views = views, .items = calloc(limit, sizeof *list.items)};
    if (!list.items)
        return fail_memory(error);
    list_views(&list);
    if (views->type_count > TYPE_VIEW_LIMIT)
        report_routine_note(report, "only %d of the %zu stacks, counters and gauges get a ready view",
                            TYPE_VIEW_LIMIT, views->type_count);

    struct names names = {0};
    int status = write_listed(&list, outputs, &names, error);
    names_release(&names);
    free(list.items);
    return status;
}
