#include "carm/bursts/labels.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "model/definitions.h"

int labels_init(struct labels *labels)
{
    *labels = (struct labels){0};
    if (ARRAY_RESERVE(labels->items, labels->capacity, 1))
        return -1;
    labels->items[0] = (struct label){"", NO_COLOUR};
    return 0;
}

void labels_release(struct labels *labels)
{
    free(labels->items);
    names_release(&labels->names);
    *labels = (struct labels){0};
}

uint32_t labels_add(struct labels *labels, struct text text, int32_t colour)
{
    if (ARRAY_RESERVE(labels->items, labels->capacity, labels->count + 2))
        return 0;
    uint32_t number = names_add(&labels->names, 0, text);
    if (number > labels->count) {
        labels->count = number;
        labels->items[number] = (struct label){names_text(&labels->names, number).bytes, colour};
    }
    return number;
}

uint32_t labels_add_number(struct labels *labels, double number)
{
    char digits[NUMBER_ROOM];
    struct decimal decimal = {0};
    decimal_from_double(number, &decimal);
    const char *end = print_decimal(digits, decimal);
    return labels_add(labels, (struct text){digits, (size_t)(end - digits)}, NO_COLOUR);
}
