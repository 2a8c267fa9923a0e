#include "formats/paraver/write/cfg.h"

#include <inttypes.h>

#include "base/digits.h"
#include "base/number.h"
#include "formats/paraver/extrae.h"
#include "formats/paraver/write/colours.h"
#include "formats/paraver/write/companions.h"
#include "formats/paraver/write/palette.h"

enum {
    /* Tiles fill a screen of 1920 by 1080 beside Paraver's main window. Each further layer lies further left.
     */
    TILE_COLUMNS = 2,
    TILE_ROWS = 4,
    LEFT_MARGIN = 310,
    TILE_WIDTH = 780,
    TILE_HEIGHT = 240,
    TABLE_HEIGHT = TILE_HEIGHT - 64, /* without its tool bar and status bar */
    COLUMN_STEP = TILE_WIDTH + 10,
    ROW_STEP = TILE_HEIGHT + 30,
    LAYER_STEP = 20,

    LONG_ROW_NAME = 28,
    READABLE_MATRIX_ROWS = 16,
    COLOURED_CODE_LIMIT = 2000,
    MESSAGE_COLOUR = 0xffff00,
};

struct cfg {
    struct output *output;
    const struct cfg_trace *trace;
    const struct view *view;
    uint32_t x, y;
    uint32_t window_count; /* so far */
    bool has_data;
    struct error *error;
};

uint64_t cfg_highest(const struct cfg_trace *trace, const struct type_list *types)
{
    uint64_t highest = 0;
    for (uint32_t i = 0; i < types->count; i++) {
        uint64_t cell = census_highest(trace->census, trace->census->columns[types->items[i]]);
        highest = cell > highest ? cell : highest;
    }
    return highest;
}

static bool row_has_data(const struct census *census, const struct view *view, uint32_t row)
{
    const _Atomic uint64_t *cells = census_row(census, row);
    bool has_messages = cells[COLUMN_SENT] || cells[COLUMN_RECEIVED];
    if (view->reading == READ_STATES)
        return cells[COLUMN_STATES] || has_messages;
    if (view->reading == READ_USEFUL)
        return cells[COLUMN_STATES] & census_state_bit(extrae_state_of(ACTIVITY_RUNNING));
    if (view->reading == READ_MESSAGES)
        return has_messages;

    /* A reading of 0 is data, but not a stack that is only left. */
    uint32_t found = 0;
    for (uint32_t i = 0; i < view->types.count; i++)
        found += cells[census->columns[view->types.items[i]]] > (view->reading == READ_STACK);
    return found > (view->reading == READ_RATIO);
}

uint32_t cfg_count_rows(const struct cfg_trace *trace, const struct view *view)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row < trace->rows->count; row++)
        count += row_has_data(trace->census, view, row);
    return count;
}

bool cfg_draws_messages(const struct cfg_trace *trace, const struct view *view)
{
    for (uint32_t row = 0; row < trace->rows->count && view->draws_messages; row++) {
        if (census_row(trace->census, row)[COLUMN_SENT] && row_has_data(trace->census, view, row))
            return true;
    }
    return false;
}

/* A line for each task that has rows to hide. Paraver counts applications and tasks from 0 here. */
static void write_rows(const struct cfg *cfg)
{
    const struct rows *rows = cfg->trace->rows;
    for (uint32_t first = 0, end = 0; first < rows->count; first = end) {
        bool hides_any = false;
        do
            hides_any |= !row_has_data(cfg->trace->census, cfg->view, end++);
        while (end < rows->count && rows->items[end].thread != 1);
        if (!hides_any)
            continue;
        output_printf(cfg->output, "window_object thread { %" PRIu32 ", %" PRIu32 ", %" PRIu32 ", {",
                      rows->items[first].application - 1, rows->items[first].task - 1, end - first);
        for (uint32_t row = first; row < end; row++)
            output_printf(cfg->output, " %d%s", row_has_data(cfg->trace->census, cfg->view, row),
                          row + 1 < end ? "," : " } }\n");
    }
}

/* Paraver makes room for the trace's longest name, even if that leaves none for the timeline. */
static bool has_long_names(const struct rows *rows)
{
    for (uint32_t row = 0; row < rows->count; row++) {
        if (strlen(rows->items[row].name) > LONG_ROW_NAME)
            return true;
    }
    return false;
}

static bool has_code(const struct cfg *cfg, uint32_t code)
{
    const struct legend *legend = cfg->trace->legend;
    if (cfg->view->reading == READ_STATES)
        return code >= FIRST_OWN_NUMBER && legend_find_label(legend, STATES, code);
    for (uint32_t i = 0; i < cfg->view->types.count; i++) {
        if (legend_find_label(legend, cfg->view->types.items[i], code))
            return true;
    }
    return false;
}

static int32_t palette_colour(const struct legend *legend, uint32_t code)
{
    const struct label *label = legend_find_label(legend, PALETTE, code);
    return label ? label->colour : NO_COLOUR;
}

/* The trace has one palette for all types. A code keeps its colour there if that stands out in this view,
 * and Extrae's states always do. */
static void write_colours(const struct cfg *cfg)
{
    const struct legend *legend = cfg->trace->legend;
    const struct timeline_view *timeline = &cfg->view->timeline;
    struct colour_set taken = {0};
    if (cfg_draws_messages(cfg->trace, cfg->view))
        colour_set_add(&taken, MESSAGE_COLOUR);
    uint64_t end = cfg_highest(cfg->trace, &cfg->view->types);
    if (cfg->view->reading == READ_STATES) {
        end = UINT64_MAX;
        uint64_t states = census_states(cfg->trace->census);
        for (uint32_t state = 1; state < FIRST_OWN_NUMBER; state++) {
            if (states & census_state_bit(state) && palette_colour(legend, state) != NO_COLOUR)
                colour_set_add(&taken, palette_colour(legend, state));
        }
    }
    end = timeline->colours ? (uint64_t)timeline->maximum + 1 : end;

    bool has_begun = false;
    for (uint32_t code = 1; code < end && code < COLOURED_CODE_LIMIT; code++) {
        if (!timeline->colours && !has_code(cfg, code))
            continue;
        int32_t colour = timeline->colours ? timeline->colours[code]
                                           : colour_set_choose(&taken, palette_colour(legend, code));
        colour_set_add(&taken, colour);
        output_printf(cfg->output, "%s{%" PRIu32 ":%d,%d,%d}",
                      has_begun ? "," : "window_custom_color_enabled true\nwindow_custom_color_palette ",
                      code, (int)colour >> 16, (int)colour >> 8 & 0xff, (int)colour & 0xff);
        has_begun = true;
    }
    output_string(cfg->output, has_begun ? "\n" : "");
}

static void write_bound(struct output *output, const char *key, double bound)
{
    struct decimal number = {0};
    char text[NUMBER_ROOM];
    decimal_from_double(bound, &number);
    output_printf(output, "%s %.*s\n", key, (int)(print_decimal(text, number) - text), text);
}

/* A pixel shows its last value. By default the highest wins, which magnifies what is brief and frequent. */
static void write_drawing(const struct cfg *cfg)
{
    struct output *output = cfg->output;
    const struct timeline_view *timeline = &cfg->view->timeline;
    output_printf(output,
                  "window_drawmode draw_last\n"
                  "window_drawmode_rows draw_last\n"
                  "window_comm_lines_enabled %s\n"
                  "window_flags_enabled %s\n"
                  "window_color_mode window_in_%s_mode\n",
                  cfg_draws_messages(cfg->trace, cfg->view) ? "true" : "false",
                  cfg->has_data ? "false" : "true", timeline->is_gradient ? "null_gradient" : "code");
    if (!timeline->is_gradient)
        write_colours(cfg);
    if (timeline->minimum < timeline->maximum) {
        write_bound(output, "window_maximum_y", timeline->maximum);
        write_bound(output, "window_minimum_y", timeline->minimum);
    } else {
        output_string(output, "window_compute_y_max true\n");
    }
    if (has_long_names(cfg->trace->rows))
        output_string(output, "window_object_axis_position 5\n"); /* a quarter of the width */
    /* Paraver refuses a view without rows. */
    if (cfg->has_data)
        write_rows(cfg);
}

/* A window with an `operation` applies that to the two before it, the nearer one first. Only a timeline's
 * last window opens. */
static int begin_window(struct cfg *cfg, const char *title, const char *operation, bool opens)
{
    output_string(cfg->output, "\nwindow_name ");
    if (label_write(cfg->output, title, "Events", cfg->error))
        return -1;
    output_printf(cfg->output, "window_type %s\nwindow_id %" PRIu32 "\n", operation ? "composed" : "single",
                  ++cfg->window_count);
    if (operation)
        output_printf(cfg->output,
                      "window_factors 1.0 1.0\nwindow_operation %s\nwindow_identifiers %" PRIu32 " %" PRIu32
                      "\n",
                      operation, cfg->window_count - 1, cfg->window_count - 2);
    output_printf(cfg->output,
                  "window_position_x %" PRIu32 "\n"
                  "window_position_y %" PRIu32 "\n"
                  "window_width %d\n"
                  "window_height %d\n"
                  "window_units Nanoseconds\n"
                  "window_level thread\n"
                  "window_scale_relative 1.0\n"
                  "window_begin_time_relative 0.0\n"
                  "window_end_time_relative 1.0\n"
                  "window_open %s\n",
                  cfg->x, cfg->y, TILE_WIDTH, TILE_HEIGHT, opens ? "true" : "false");
    return 0;
}

static int write_window(struct cfg *cfg, const char *title, enum reading reading,
                        const struct type_list *types, bool opens)
{
    static const char *const functions[] = {
        [READ_STATES] = "State As Is",    [READ_USEFUL] = "State Record Dur.", [READ_MESSAGES] = "Useful",
        [READ_STACK] = "Last Evt Val",    [READ_LAST] = "Last Evt Val",        [READ_NEXT] = "Next Evt Val",
        [READ_RATE] = "Avg Next Evt Val",
    };
    struct output *output = cfg->output;
    if (begin_window(cfg, title, NULL, opens))
        return -1;
    output_printf(output, "window_selected_functions { 2, { {thread, %s}, {evt_type, %s} } }\n",
                  functions[reading], types->count ? "=" : "All");
    if (reading == READ_STACK)
        output_string(output, "window_compose_functions { 1, { {compose_thread, Stacked Val} } }\n");
    if (reading == READ_USEFUL)
        output_printf(output, "window_semantic_module thread %s { 1, { 1 %" PRIu32 " } }\n",
                      functions[reading], extrae_state_of(ACTIVITY_RUNNING));
    if (types->count == 0)
        return 0;
    output_printf(output, "window_filter_module evt_type %" PRIu32, types->count);
    for (uint32_t i = 0; i < types->count; i++)
        output_printf(output, " %" PRIu32, cfg->trace->legend->types[types->items[i]].number);
    output_string(output, "\n");
    return 0;
}

/* Rates, and not counts, since the two counters need not be read together. */
static int write_ratio(struct cfg *cfg)
{
    for (int i = 1; i >= 0; i--) {
        struct type_list type = {{cfg->view->types.items[i]}, 1};
        const char *label = cfg->trace->legend->types[type.items[0]].label;
        if (write_window(cfg, label ? label : "", READ_RATE, &type, false))
            return -1;
    }
    return begin_window(cfg, cfg->view->timeline.title, "divide", true);
}

/* The regions, but 0 while a call is innermost: the top of the whole stack is then that of the calls alone.
 * Only a region that is entered within a call of its own number passes for that call. */
static int write_regions_without_calls(struct cfg *cfg)
{
    const struct view *view = cfg->view;
    struct type_list all = view->calls;
    all.items[all.count++] = view->types.items[0];
    if (write_window(cfg, "Regions and calls", READ_STACK, &all, false) ||
        write_window(cfg, "Calls", READ_STACK, &view->calls, false) ||
        begin_window(cfg, "A region is innermost", "different", false) ||
        write_window(cfg, "Regions", READ_STACK, &view->types, false))
        return -1;
    return begin_window(cfg, view->timeline.title, "product", false);
}

/* Of the last window. */
static int write_table(const struct cfg *cfg)
{
    const struct view *view = cfg->view;
    struct output *output = cfg->output;
    output_string(output, "\n< NEW ANALYZER2D >\nAnalyzer2D.Name: ");
    if (label_write(output, view->timeline.title, "Table", cfg->error))
        return -1;
    bool is_matrix = view->reading == READ_MESSAGES;
    bool is_picture = is_matrix && cfg_count_rows(cfg->trace, view) > READABLE_MATRIX_ROWS;
    output_printf(output,
                  "Analyzer2D.X: %" PRIu32 "\n"
                  "Analyzer2D.Y: %" PRIu32 "\n"
                  "Analyzer2D.Width: %d\n"
                  "Analyzer2D.Height: %d\n"
                  "Analyzer2D.ControlWindow: %" PRIu32 "\n"
                  "Analyzer2D.DataWindow: %" PRIu32 "\n"
                  "Analyzer2D.Statistic: %s\n"
                  "Analyzer2D.CalculateAll: True\n"
                  "Analyzer2D.HideCols: True\n"
                  "Analyzer2D.HorizVert: Horizontal\n"
                  "Analyzer2D.Color: True\n"
                  "Analyzer2D.SemanticColor: %s\n"
                  "Analyzer2D.Zoom: %s\n"
                  "Analyzer2D.SortCols: %s\n"
                  "Analyzer2D.SortCriteria: Total\n"
                  "Analyzer2D.ShortHeaderLabels: False\n"
                  "Analyzer2D.AnalysisLimits: Alltrace\n"
                  "Analyzer2D.ComputeGradient: True\n"
                  "Analyzer2D.ComputeYScale: False\n"
                  "Analyzer2D.Minimum: %d\n"
                  "Analyzer2D.Maximum: %" PRIu64 "\n"
                  "Analyzer2D.Delta: 1\n",
                  cfg->x, cfg->y, TILE_WIDTH, TABLE_HEIGHT, cfg->window_count, cfg->window_count,
                  view->statistic, is_matrix ? "False" : "True", is_picture ? "Enabled" : "Disabled",
                  view->ranks_values ? "True" : "False", view->ranks_values,
                  is_matrix ? 2 : cfg_highest(cfg->trace, &view->types));
    return 0;
}

int cfg_write(struct output *output, const struct cfg_trace *trace, const struct view *view, uint32_t place,
              struct error *error)
{
    uint32_t shift = place / (TILE_COLUMNS * TILE_ROWS) * LAYER_STEP % LEFT_MARGIN;
    struct cfg cfg = {
        .output = output,
        .trace = trace,
        .view = view,
        .x = LEFT_MARGIN + place / TILE_ROWS % TILE_COLUMNS * COLUMN_STEP - shift,
        .y = place % TILE_ROWS * ROW_STEP,
        .has_data = cfg_count_rows(trace, view) > 0,
        .error = error,
    };
    output_string(output, "#ParaverCFG\nConfigFile.Version: 3.4\nConfigFile.NumWindows: ");
    int status;
    if (view->calls.count) {
        output_string(output, "5\n");
        status = write_regions_without_calls(&cfg);
    } else if (view->reading == READ_RATIO) {
        output_string(output, "3\n");
        status = write_ratio(&cfg);
    } else {
        output_string(output, "1\n");
        status = write_window(&cfg, view->timeline.title, view->reading, &view->types, !view->statistic);
    }
    if (status)
        return -1;
    write_drawing(&cfg);
    return view->statistic ? write_table(&cfg) : 0;
}
