#include "formats/otf2/read/tree_order.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"

enum progress { WAITING, ON_PATH, PLACED };

struct sorting {
    const struct record_tree *tree;
    struct map indexes; /* by id: of its first record, plus 1 */
    unsigned char *progress;
    size_t *path; /* a record and its ancestors that still wait */
    struct cell *sorted;
};

static struct cell *record_at(const struct sorting *sorting, size_t index)
{
    return sorting->tree->cells + index * sorting->tree->record_size;
}

static int index_records(struct sorting *sorting, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t id = (uint64_t)record_at(sorting, i)[sorting->tree->id].integer;
        uint64_t *index = map_insert(&sorting->indexes, id, 0);
        if (!index)
            return -1;
        if (*index == 0)
            *index = i + 1;
    }
    return 0;
}

/* Gives the length of the path. */
static size_t trace_ancestors(struct sorting *sorting, size_t index, uint64_t *cycles)
{
    size_t length = 0;
    while (sorting->progress[index] == WAITING) {
        sorting->progress[index] = ON_PATH;
        sorting->path[length++] = index;
        struct cell *parent = &record_at(sorting, index)[sorting->tree->parent];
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

int put_parents_first(const struct record_tree *tree, uint64_t *cycles)
{
    size_t count = tree->cell_count / tree->record_size;
    if (count == 0)
        return 0;
    struct sorting sorting = {.tree = tree,
                              .progress = calloc(count, 1),
                              .path = calloc(count, sizeof(size_t)),
                              .sorted = calloc(tree->cell_count, sizeof(struct cell))};
    bool ready = sorting.progress && sorting.path && sorting.sorted && index_records(&sorting, count) == 0;
    if (ready) {
        struct cell *out = sorting.sorted;
        for (size_t i = 0; i < count; i++) {
            for (size_t length = trace_ancestors(&sorting, i, cycles); length > 0;
                 length--, out += tree->record_size) {
                size_t next = sorting.path[length - 1];
                memcpy(out, record_at(&sorting, next), tree->record_size * sizeof *out);
                sorting.progress[next] = PLACED;
            }
        }
        memcpy(tree->cells, sorting.sorted, tree->cell_count * sizeof(struct cell));
    }
    map_release(&sorting.indexes);
    free(sorting.progress);
    free(sorting.path);
    free(sorting.sorted);
    return ready ? 0 : -1;
}
