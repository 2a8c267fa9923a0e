#include "view/overview/elements.h"

#include "view/json.h"
#include "view/overview/figures.h"
#include "view/overview/picture.h"
#include "view/packed.h"

enum {
    /* Bytes of the file, for all pictures and for the slices. */
    PICTURE_BYTES = 2 << 20,
    SLICE_BYTES = 2 << 20,
    JSON_BYTES = 8 << 20, /* of one element, which the page parses at once */

    BAND_LIMIT = 256,
    FEWEST_COLUMNS = 512,
    MOST_COLUMNS = 1 << 22,
    MOST_SLICES = 1 << 14,
    SLICED_THREADS = 1 << 19, /* threads times slices */
};

/* Each level has twice the columns of the one before, and is drawn from the intervals themselves. */
static int append_pictures(struct buffer *out, const struct overview *overview, struct buffer *json,
                           struct error *error)
{
    struct area whole = {0, overview->duration, 0, overview->thread_count};
    size_t start = out->length;
    for (uint32_t columns = FEWEST_COLUMNS;; columns *= 2) {
        size_t level_start = out->length;
        json->length = 0;
        add_raw(json, NULL, "[");
        for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
            if (append_picture(json, overview, layer, whole, columns, BAND_LIMIT, error))
                return -1;
        }
        buffer_append_string(json, "]");
        append_packed(out, "level", buffer_text(json));

        size_t next_size = 2 * (out->length - level_start);
        bool is_full = out->length - start + next_size > PICTURE_BYTES || 2 * json->length > JSON_BYTES;
        if (columns >= overview->duration || columns == MOST_COLUMNS || (is_full && columns > FEWEST_COLUMNS))
            return 0;
    }
}

static int append_finest_slices(struct buffer *out, const struct overview *overview, struct buffer *json,
                                struct error *error)
{
    size_t start = out->length;
    uint32_t count = overview->duration < MOST_SLICES ? (uint32_t)overview->duration : MOST_SLICES;
    while (count > 1 && (uint64_t)count * overview->thread_count > SLICED_THREADS)
        count /= 2;
    for (;; count /= 2) {
        out->length = start;
        json->length = 0;
        int status = append_slices(json, overview, count, count > 1 ? JSON_BYTES : SIZE_MAX, error);
        if (status < 0)
            return -1;
        if (status == 0)
            append_packed(out, "slices", buffer_text(json));
        if (status == 0 && (count == 1 || out->length - start <= SLICE_BYTES))
            return 0;
    }
}

static void add_words(struct buffer *json, const char *name, struct text words)
{
    add_raw(json, name, "[");
    for (const char *word = words.bytes; word < words.bytes + words.length; word += strlen(word) + 1)
        add_string(json, NULL, word);
    buffer_append_string(json, "]");
}

static int append_facts(struct buffer *out, const struct view *view, bool served, struct buffer *json,
                        struct error *error)
{
    const struct overview *overview = view->overview;
    add_raw(json, NULL, "[{");
    buffer_append(json, overview->names.bytes, overview->names.length);
    add_string(json, "name", view->name);
    add_flag(json, "served", served);
    add_flag(json, "opensOnRoofline", view->opens_on_roofline);
    add_words(json, "input", view->input);
    add_words(json, "span", view->span);
    add_notes(json, view->run->report, false);
    buffer_append_string(json, "}");
    if (append_figures(json, overview, 0, overview->duration, error))
        return -1;
    buffer_append_string(json, "]");
    append_packed(out, "facts", buffer_text(json));
    return 0;
}

int append_overview(struct buffer *out, const struct view *view, bool served, struct error *error)
{
    struct buffer json = {0};
    int status = append_facts(out, view, served, &json, error);
    if (status == 0 && !served)
        status = append_pictures(out, view->overview, &json, error);
    if (status == 0 && !served)
        status = append_finest_slices(out, view->overview, &json, error);
    if (status == 0 && (json.failed || out->failed))
        status = fail_memory(error);
    buffer_release(&json);
    return status;
}
