#include "formats/paraver/write/colours.h"

#include "model/definitions.h"

enum { BACKGROUND = 0x000000, DISTINCT = 120 * 120, CANDIDATES = 24 };

/* Steps of the golden angle keep neighbours far apart in hue, at three depths. */
int32_t colour_invent(uint64_t index)
{
    static const uint32_t floors[] = {48, 144, 16};
    static const uint32_t ceilings[] = {255, 240, 176};
    enum { SECTOR = 256, CIRCLE = 6 * SECTOR, GOLDEN_ANGLE = 587 };
    uint32_t hue = (uint32_t)(index * GOLDEN_ANGLE % CIRCLE);
    uint32_t floor = floors[index % COUNT_OF(floors)];
    uint32_t range = ceilings[index % COUNT_OF(ceilings)] - floor;
    uint32_t colour = 0;
    for (uint32_t peak = 0; peak < CIRCLE; peak += 2 * SECTOR) {
        uint32_t distance = (hue + CIRCLE - peak) % CIRCLE;
        distance = distance > CIRCLE / 2 ? CIRCLE - distance : distance;
        uint32_t strength = distance >= 2 * SECTOR ? 0 : 2 * SECTOR - distance;
        colour = colour << 8 | (floor + range * (strength < SECTOR ? strength : SECTOR) / SECTOR);
    }
    return (int32_t)colour;
}

/* Squared, with the eye's weights for red, green and blue. */
static int32_t distance_between(int32_t a, int32_t b)
{
    int32_t red = (a >> 16) - (b >> 16);
    int32_t green = (a >> 8 & 0xff) - (b >> 8 & 0xff);
    int32_t blue = (a & 0xff) - (b & 0xff);
    return 2 * red * red + 4 * green * green + 3 * blue * blue;
}

bool colours_look_alike(int32_t a, int32_t b)
{
    return distance_between(a, b) < DISTINCT;
}

void colour_set_add(struct colour_set *set, int32_t colour)
{
    set->items[set->count++ % COUNT_OF(set->items)] = colour;
}

static int32_t distance_to_nearest(const struct colour_set *set, int32_t colour)
{
    int32_t nearest = distance_between(colour, BACKGROUND);
    for (uint32_t i = 0; i < set->count && i < COUNT_OF(set->items); i++) {
        int32_t distance = distance_between(colour, set->items[i]);
        nearest = distance < nearest ? distance : nearest;
    }
    return nearest;
}

int32_t colour_set_choose(const struct colour_set *set, int32_t wanted)
{
    int32_t best = wanted;
    int32_t furthest = wanted == NO_COLOUR ? -1 : distance_to_nearest(set, wanted);
    if (furthest >= DISTINCT)
        return wanted;
    for (uint64_t i = 0; i < CANDIDATES; i++) {
        int32_t colour = colour_invent((uint64_t)set->count * CANDIDATES + i);
        int32_t distance = distance_to_nearest(set, colour);
        if (distance > furthest) {
            best = colour;
            furthest = distance;
        }
    }
    return best;
}
