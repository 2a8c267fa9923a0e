#include "formats/paraver/write/palette.h"

#include "formats/paraver/extrae.h"
#include "formats/paraver/write/colours.h"
#include "layout/activity.h"

enum {
    /* Colours that agree in these bits look alike. */
    SHADE_MASK = 0xf8f8f8,
    /* Without any of these, a colour is lost on Paraver's black background. */
    VISIBLE_MASK = 0xf0f0f0,
    COLOUR_ATTEMPTS = 8,
};

static int add_colour(struct legend *legend, int64_t number, int32_t colour)
{
    return legend_add_label(legend, (struct label){.type = PALETTE, .colour = colour, .value = number});
}

static int add_state(struct legend *legend, int64_t number, const char *text)
{
    return legend_add_label(legend, (struct label){.type = STATES, .value = number, .text = text});
}

int palette_add_extrae_states(struct palette *palette)
{
    for (int64_t state = 0; state < EXTRAE_STATE_COUNT; state++) {
        if (add_state(palette->legend, state, activity_looks[ACTIVITY_IDLE + state].label) ||
            add_colour(palette->legend, state, activity_looks[ACTIVITY_IDLE + state].colour))
            return -1;
    }
    return 0;
}

int palette_add_verbatim_state(struct palette *palette, const struct value *value)
{
    if (!(value->flags & VALUE_UNNAMED) && add_state(palette->legend, value->number, value->label))
        return -1;
    return value->colour == NO_COLOUR ? 0 : add_colour(palette->legend, value->number, value->colour);
}

static bool stands_out(const struct palette *palette, const struct value *value, int32_t colour)
{
    if (colour == NO_COLOUR || !(colour & VISIBLE_MASK))
        return false;
    /* A state of its own must not pass for useful work. */
    if (value->activity == ACTIVITY_UNKNOWN &&
        colours_look_alike(colour, activity_looks[ACTIVITY_RUNNING].colour))
        return false;
    return !map_find(&palette->shades, value->channel, (uint64_t)colour & SHADE_MASK);
}

int palette_number(struct palette *palette, const struct value *value, int64_t *number)
{
    struct legend *legend = palette->legend;
    int64_t *next = &legend->types[PALETTE].next_value;
    *next = *next < FIRST_OWN_NUMBER ? FIRST_OWN_NUMBER : *next;
    while (legend_find_label(legend, STATES, *next) || legend_find_label(legend, PALETTE, *next))
        ++*next;

    size_t known = legend->label_count;
    if (legend_number_text(legend, PALETTE, text_of(value->label), number))
        return -1;
    if (legend->label_count > known) {
        int32_t colour = value->colour;
        for (uint64_t i = 0; i < COLOUR_ATTEMPTS && !stands_out(palette, value, colour); i++)
            colour = colour_invent((uint64_t)*number + 100 * i);
        legend->labels[known].colour = colour;
    }
    uint64_t shade = (uint64_t)legend_find_label(legend, PALETTE, *number)->colour & SHADE_MASK;
    return map_insert(&palette->shades, value->channel, shade) ? 0 : -1;
}

int palette_add_state(struct palette *palette, const struct value *value, uint32_t *state)
{
    int64_t number = 0;
    if (palette_number(palette, value, &number))
        return -1;
    *state = (uint32_t)number;
    return add_state(palette->legend, number, value->label);
}

void palette_release(struct palette *palette)
{
    map_release(&palette->shades);
}
