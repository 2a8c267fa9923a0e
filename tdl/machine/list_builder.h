/* Gathers a list of unknown length in the machine's scratch. Start with just the machine. */
#ifndef TDL_MACHINE_LIST_BUILDER_H
#define TDL_MACHINE_LIST_BUILDER_H

#include "tdl/machine/machine.h"

struct list_builder {
    struct machine *machine;
    struct cell *items;
    size_t count, capacity;
};

MUST_CHECK static inline int list_add(struct list_builder *list, struct cell item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 16;
        struct cell *larger = machine_allocate(list->machine, list->capacity * sizeof item);
        if (!larger)
            return -1;
        list->items = list->count ? memcpy(larger, list->items, list->count * sizeof item) : larger;
    }
    list->items[list->count++] = item;
    return machine_spend(list->machine, 2);
}

/* The text is copied. */
MUST_CHECK static inline int list_add_copy(struct list_builder *list, struct text text)
{
    struct cell copy;
    return machine_copy_text(list->machine, text, &copy) ? -1 : list_add(list, copy);
}

#endif
