#include "view/overview/names.h"

#include "analysis/stats/regions.h"
#include "base/escape.h"
#include "layout/streams.h"
#include "view/json.h"

/* In bytes. Where there are very many long names, all together are kept to about ALL_NAMES. */
enum { ALL_NAMES = 8 << 20, SHORTEST_CUT = 64, LONGEST_NAME = 4000 };

static void add_name(struct buffer *out, const char *name, size_t name_count)
{
    size_t limit = ALL_NAMES / name_count;
    limit = limit < SHORTEST_CUT ? SHORTEST_CUT : limit > LONGEST_NAME ? LONGEST_NAME : limit;
    struct text text = text_of(name);
    size_t length = 0;
    while (length < text.length && length < limit)
        text_next_character(text, &length);
    add_key(out, NULL);
    escape_json(out, (struct text){name, length});
    if (length < text.length && !out->failed) {
        out->length--;
        buffer_append_string(out, "\\u2026\"");
    }
}

static void add_labels(struct overview *overview, const struct numbering *numbering,
                       const struct definitions *definitions)
{
    struct buffer *out = &overview->names;
    add_raw(out, "labels", "[");
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        add_string(out, NULL, activity == ACTIVITY_UNKNOWN ? "unclassified" : activity_names[activity]);
    add_string(out, NULL, region_name(definitions, 0));
    for (uint32_t label = LABEL_FIRST_VALUE; label < overview->label_count; label++)
        add_name(out, region_name(definitions, numbering->values[label - LABEL_FIRST_VALUE]),
                 overview->label_count);
    buffer_append_string(out, "]");
    add_number(out, "none", LABEL_NONE);
    add_number(out, "outside", LABEL_OUTSIDE_REGIONS);
}

static void add_threads(struct overview *overview, const struct numbering *numbering, const struct rows *rows,
                        const struct definitions *definitions)
{
    struct buffer *out = &overview->names;
    uint32_t devices = 0;
    add_raw(out, "threads", "[");
    for (uint32_t row = 0; row < rows->count; row++) {
        uint32_t thread = numbering->thread_of[row];
        if (thread == NO_ROW)
            continue;
        add_name(out, rows->items[row].name, rows->count);
        uint32_t unit = numbering->unit_of[thread];
        struct stream_numbers numbers;
        devices += unit != NO_ROW && overview->units[unit].thread == thread &&
                   row_is_stream(&rows->items[row], definitions, &numbers);
    }
    buffer_append_string(out, "]");
    add_number(out, "devices", devices);
    add_number(out, "otherRows", rows->count - overview->thread_count);

    add_raw(out, "unitOf", "[");
    for (uint32_t thread = 0; thread < overview->thread_count; thread++)
        add_number(out, NULL, numbering->unit_of[thread] == NO_ROW ? -1.0 : numbering->unit_of[thread]);
    buffer_append_string(out, "]");
}

static void add_groups(struct overview *overview, const struct numbering *numbering, const struct rows *rows)
{
    struct buffer *out = &overview->names;
    uint32_t ends[GROUP_LIMIT][2] = {{0}};
    uint32_t sizes[GROUP_LIMIT] = {0};
    for (uint32_t row = 0; row < rows->count; row++) {
        if (!numbering->communicates[row])
            continue;
        unsigned group = overview->groups[row];
        ends[group][1] = row;
        if (sizes[group]++ == 0)
            ends[group][0] = row;
    }
    add_raw(out, "groups", "[");
    for (uint32_t group = 0; group < overview->group_count; group++) {
        add_raw(out, NULL, "{");
        add_number(out, "size", sizes[group]);
        add_raw(out, "ends", "[");
        add_name(out, rows->items[ends[group][0]].name, 1);
        add_name(out, rows->items[ends[group][1]].name, 1);
        buffer_append_string(out, "]}");
    }
    buffer_append_string(out, "]");
}

void name_overview(struct overview *overview, const struct numbering *numbering, const struct rows *rows,
                   const struct definitions *definitions)
{
    add_number(&overview->names, "duration", (double)overview->duration);
    add_labels(overview, numbering, definitions);
    add_threads(overview, numbering, rows, definitions);
    add_groups(overview, numbering, rows);
}
