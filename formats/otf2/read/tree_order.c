#include "formats/otf2/read/tree_order.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"

enum progress { WAITING, ON_PATH, PLACED };

struct sorting {
    const struct family *family;
    struct map indexes; /* by id: of its first record, plus 1 */
    unsigned char *progress;
    size_t *path; /* a record and its ancestors that still wait */
    struct cell *sorted, *out;
};

static struct cell *record_at(const struct sorting *sorting, size_t index)
{
    return sorting->family->cells + index * sorting->family->record_size;
}

static int index_records(struct sorting *sorting, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t id = (uint64_t)record_at(sorting, i)[sorting->family->id].integer;
        uint64_t *index = map_insert(&sorting->indexes, id, 0);
        if (!index)
            return -1;
        if (*index == 0)
            *index = i + 1;
    }
    return 0;
}

/* Gives the length of the path. */
static size_t climb(struct sorting *sorting, size_t index, uint64_t *cycles)
{
    size_t length = 0;
    while (sorting->progress[index] == WAITING) {
        sorting->progress[index] = ON_PATH;
        sorting->path[length++] = index;
        struct cell *parent = &record_at(sorting, index)[sorting->family->parent];
        const uint64_t *found =
            parent->kind == CELL_MISSING ? NULL : map_find(&sorting->indexes, (uint64_t)parent->integer, 0);
        if (!found)
            break;
        index = (size_t)*found - 1;
        if (sorting->progress[index] == ON_PATH) {
            *parent = (struct cell){.kind = CELL_MISSING};
            ++*cycles;
        }
    }
    return length;
}

static void place(struct sorting *sorting, size_t index, uint64_t *cycles)
{
    size_t size = sorting->family->record_size;
    for (size_t length = climb(sorting, index, cycles); length > 0; length--) {
        size_t next = sorting->path[length - 1];
        memcpy(sorting->out, record_at(sorting, next), size * sizeof(struct cell));
        sorting->out += size;
        sorting->progress[next] = PLACED;
    }
}

int put_parents_first(const struct family *family, uint64_t *cycles)
{
    size_t count = family->cell_count / family->record_size;
    if (count == 0)
        return 0;
    struct sorting sorting = {.family = family,
                              .progress = calloc(count, 1),
                              .path = calloc(count, sizeof(size_t)),
                              .sorted = calloc(family->cell_count, sizeof(struct cell))};
    sorting.out = sorting.sorted;
    bool ready = sorting.progress && sorting.path && sorting.sorted && index_records(&sorting, count) == 0;
    if (ready) {
        for (size_t i = 0; i < count; i++)
            place(&sorting, i, cycles);
        memcpy(family->cells, sorting.sorted, family->cell_count * sizeof(struct cell));
    }
    map_release(&sorting.indexes);
    free(sorting.progress);
    free(sorting.path);
    free(sorting.sorted);
    return ready ? 0 : -1;
}
