#include "formats/paraver/write/views.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/digits.h"
#include "base/number.h"
#include "formats/paraver/extrae.h"
#include "formats/paraver/write/companions.h"
#include "io/path.h"

enum { SLUG_LIMIT = 48, SUFFIX_SIZE = SLUG_LIMIT + 32 };

struct view_writer {
    struct outputs *outputs;
    const struct write_options *options;
    struct names names; /* of the files so far */
    struct error *error;
};

static const char preamble[] = "#ParaverCFG\n"
                               "ConfigFile.Version: 3.4\n"
                               "ConfigFile.NumWindows: 1\n\n"
                               "window_name ";

static const char frame[] = "window_type single\n"
                            "window_id 1\n"
                            "window_position_x 300\n"
                            "window_position_y 100\n"
                            "window_width 900\n"
                            "window_height 300\n"
                            "window_comm_lines_enabled false\n"
                            "window_units Nanoseconds\n"
                            "window_level thread\n"
                            "window_scale_relative 1.0\n"
                            "window_begin_time_relative 0.0\n"
                            "window_end_time_relative 1.0\n"
                            "window_open true\n";

static void write_bound(struct output *output, const char *key, double bound)
{
    struct decimal number = {0};
    char text[NUMBER_ROOM];
    decimal_from_double(bound, &number);
    output_printf(output, "%s %.*s\n", key, (int)(print_decimal(text, number) - text), text);
}

static void write_semantics(struct output *output, const struct timeline_view *view)
{
    if (view->reading == VIEW_STATE) {
        output_string(output,
                      "window_selected_functions { 2, { {thread, State As Is}, {evt_type, All} } }\n");
        return;
    }
    output_printf(output, "window_selected_functions { 2, { {thread, %s Evt Val}, {evt_type, =} } }\n",
                  view->reading == VIEW_NEXT ? "Next" : "Last");
    if (view->reading == VIEW_STACKED)
        output_string(output, "window_compose_functions { 1, { {compose_thread, Stacked Val} } }\n");
    uint32_t count = view->type_count ? view->type_count : 1;
    output_printf(output, "window_filter_module evt_type %" PRIu32, count);
    for (uint32_t i = 0; i < count; i++)
        output_printf(output, " %" PRIu32, view->type + i);
    output_string(output, "\n");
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

static struct output *add_file(struct view_writer *writer, const struct timeline_view *view)
{
    char slug[SLUG_LIMIT + 1];
    char suffix[SUFFIX_SIZE];
    make_slug(slug, view->name);
    if (*slug && !names_find(&writer->names, 0, text_of(slug)))
        (void)snprintf(suffix, sizeof suffix, ".%s.cfg", slug);
    else
        (void)snprintf(suffix, sizeof suffix, ".%s%s%" PRIu32 ".cfg", slug, *slug ? "." : "type.",
                       view->type);

    char *path = path_with_suffix(writer->options->path, suffix);
    struct output *output = NULL;
    if (path && names_add(&writer->names, 0, text_of(slug)))
        output = outputs_add(writer->outputs, path, writer->error);
    else
        fail_memory(writer->error);
    free(path);
    return output;
}

static int write_view(struct view_writer *writer, const struct timeline_view *view)
{
    struct output *output = add_file(writer, view);
    if (!output)
        return -1;
    output_string(output, preamble);
    if (label_write(output, view->title, "Events", writer->error))
        return -1;
    output_string(output, frame);
    output_printf(output, "window_color_mode %s\n",
                  view->is_gradient ? "window_in_null_gradient_mode" : "window_in_code_mode");
    if (view->minimum < view->maximum) {
        write_bound(output, "window_maximum_y", view->maximum);
        write_bound(output, "window_minimum_y", view->minimum);
    } else {
        output_string(output, "window_compute_y_max true\n");
    }
    write_semantics(output, view);
    output_close(output);
    return 0;
}

static bool has_extra_view(const struct write_options *options, uint32_t type)
{
    for (size_t i = 0; i < options->view_count; i++) {
        if (options->views[i].type == type)
            return true;
    }
    return false;
}

static int write_type_views(struct view_writer *writer, const struct legend *legend, struct report *report)
{
    static const enum shape shapes[] = {SHAPE_STACK, SHAPE_COUNTER, SHAPE_LEVEL};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (uint32_t index = FIRST_EVENT_TYPE; index < legend->type_count; index++) {
            const struct event_type *type = &legend->types[index];
            if (type->shape != shapes[i] || !type->is_used || extrae_type_is_mpi(type->number) ||
                has_extra_view(writer->options, type->number))
                continue;
            if (count++ >= TYPE_VIEW_LIMIT)
                continue;
            const char *label = type->label ? type->label : "";
            struct timeline_view view = {.name = label, .title = label, .type = type->number};
            view.is_gradient = type->shape == SHAPE_COUNTER || type->shape == SHAPE_LEVEL;
            view.reading = type->shape == SHAPE_STACK ? VIEW_STACKED : VIEW_LAST;
            view.reading = type->shape == SHAPE_COUNTER ? VIEW_NEXT : view.reading;
            if (write_view(writer, &view))
                return -1;
        }
    }
    if (count > TYPE_VIEW_LIMIT)
        report_routine_note(report, "only %d of the %zu stacks, counters and gauges get a ready view",
                            TYPE_VIEW_LIMIT, count);
    return 0;
}

int views_write(struct outputs *outputs, const struct write_options *options, const struct legend *legend,
                struct report *report, struct error *error)
{
    static const struct timeline_view states = {.name = "states", .title = "States", .reading = VIEW_STATE};
    static const struct timeline_view mpi = {.name = "mpi",
                                             .title = "MPI calls",
                                             .reading = VIEW_STACKED,
                                             .type = MPI_TYPE_POINT_TO_POINT,
                                             .type_count = MPI_TYPE_IO - MPI_TYPE_POINT_TO_POINT + 1};
    bool uses_mpi = false;
    for (uint32_t number = MPI_TYPE_POINT_TO_POINT; number <= MPI_TYPE_IO; number++)
        uses_mpi |= legend->types[legend_find_type(legend, number)].is_used;

    struct view_writer writer = {.outputs = outputs, .options = options, .error = error};
    bool failed = write_view(&writer, &states) || (uses_mpi && write_view(&writer, &mpi));
    for (size_t i = 0; i < options->view_count && !failed; i++)
        failed = write_view(&writer, &options->views[i]);
    failed = failed || write_type_views(&writer, legend, report);
    names_release(&writer.names);
    return failed ? -1 : 0;
}
