#include "formats/chrome/lanes.h"

#include <inttypes.h>

#include "base/escape.h"
#include "base/names.h"
#include "layout/survey.h"

static int name_counters(struct chrome_lanes *lanes, const struct rows *rows)
{
    struct names taken = {0};
    struct buffer id = {0};
    bool failed = false;
    for (uint32_t row = 0; !failed && row < rows->count; row++) {
        struct chrome_lane *lane = &lanes->items[row];
        const char *name = rows->items[row].name;
        if (names_find(&taken, lane->pid, text_of(name)))
            name = arena_printf(&lanes->arena, "%s #%" PRIu32, name, rows->items[row].thread);
        id.length = 0;
        escape_json(&id, text_of(name ? name : ""));
        lane->counter_id = arena_copy(&lanes->arena, buffer_text(&id));
        failed = !name || id.failed || !lane->counter_id || !names_add(&taken, lane->pid, text_of(name));
    }
    names_release(&taken);
    buffer_release(&id);
    return failed ? -1 : 0;
}

/* Messages start in calls and regions, so those come before flat states and second views. */
static bool is_aside(const struct channel *channel)
{
    return channel->flags & (CHANNEL_ACTIVITIES | CHANNEL_DERIVED);
}

static bool comes_before(const struct track_key *a, const struct track_key *b,
                         const struct definitions *definitions)
{
    bool a_is_aside = is_aside(&definitions->channels[a->channel]);
    if (a_is_aside != is_aside(&definitions->channels[b->channel]))
        return !a_is_aside;
    return a->container != b->container ? a->container > b->container : a->channel < b->channel;
}

int chrome_lanes_lay_out(struct chrome_lanes *lanes, const struct rows *rows,
                         const struct definitions *definitions)
{
    size_t track_count = (size_t)rows->survey->stacks.count + 1;
    *lanes = (struct chrome_lanes){.count = rows->count};
    lanes->items = arena_allocate(&lanes->arena, (rows->count + track_count) * sizeof *lanes->items);
    lanes->of_track = arena_allocate(&lanes->arena, track_count * sizeof *lanes->of_track);
    if (!lanes->items || !lanes->of_track)
        return -1;
    uint32_t pid = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        pid += rows->items[row].thread == 1;
        lanes->items[row] = (struct chrome_lane){.pid = pid, .row = row};
    }

    const struct tracks *stacks = &rows->survey->stacks;
    for (uint32_t track = 1; track <= stacks->count; track++) {
        uint32_t *first = &lanes->items[rows->row_of[stacks->items[track].container]].track;
        if (!*first || comes_before(&stacks->items[track], &stacks->items[*first], definitions))
            *first = track;
    }
    for (uint32_t track = 1; track <= stacks->count; track++) {
        uint32_t row = rows->row_of[stacks->items[track].container];
        lanes->of_track[track] = lanes->items[row].track == track ? row : lanes->count;
        if (lanes->items[row].track != track)
            lanes->items[lanes->count++] =
                (struct chrome_lane){.pid = lanes->items[row].pid, .row = row, .track = track};
    }
    return name_counters(lanes, rows);
}

static void describe(struct buffer *out, const char *what, uint32_t pid, uint32_t tid, struct text name,
                     uint64_t place)
{
    static const char head[] = "{\"ph\":\"M\",\"pid\":";
    buffer_printf(out, "%s%" PRIu32 ",\"tid\":%" PRIu32 ",\"name\":\"%s_name\",\"args\":{\"name\":", head,
                  pid, tid, what);
    escape_json(out, name);
    buffer_printf(out,
                  "}},\n%s%" PRIu32 ",\"tid\":%" PRIu32
                  ",\"name\":\"%s_sort_index\",\"args\":{\"sort_index\":%" PRIu64 "}}",
                  head, pid, tid, what, place);
}

static const char *process_name(const struct rows *rows, const struct row *row,
                                const struct definitions *definitions)
{
    if (row->task_container)
        return definitions->containers[row->task_container].name;
    if (row->node && strcmp(rows->nodes[row->node].name, "node") != 0)
        return rows->nodes[row->node].name;
    return row->is_thread ? "threads" : "resources";
}

void chrome_lanes_describe(const struct chrome_lanes *lanes, const struct rows *rows,
                           const struct definitions *definitions, struct buffer *out)
{
    if (rows->count == 0)
        describe(out, "process", 1, 0, text_of("empty trace"), 0);
    for (uint32_t row = 0; row < rows->count; row++) {
        if (rows->items[row].thread != 1)
            continue;
        buffer_append_string(out, row ? ",\n" : "");
        describe(out, "process", lanes->items[row].pid, 0,
                 text_of(process_name(rows, &rows->items[row], definitions)), row);
    }
    for (uint32_t index = 0; index < lanes->count; index++) {
        const struct chrome_lane *lane = &lanes->items[index];
        struct buffer name = {0};
        buffer_append_string(&name, rows->items[lane->row].name);
        if (index != lane->row)
            buffer_printf(&name, " (%s)",
                          definitions->channels[rows->survey->stacks.items[lane->track].channel].name);
        buffer_append_string(out, ",\n");
        describe(out, "thread", lane->pid, index + 1, buffer_text(&name),
                 2 * (uint64_t)lane->row + (index != lane->row));
        out->failed |= name.failed;
        buffer_release(&name);
    }
}

void chrome_lanes_release(struct chrome_lanes *lanes)
{
    arena_release(&lanes->arena);
}
