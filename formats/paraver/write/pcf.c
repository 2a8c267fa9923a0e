#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "formats/paraver/extrae.h"
#include "formats/paraver/write/companions.h"
#include "spill/keys.h"

static const char preamble[] = "DEFAULT_OPTIONS\n\n"
                               "LEVEL               THREAD\n"
                               "UNITS               NANOSEC\n"
                               "LOOK_BACK           100\n"
                               "SPEED               1\n"
                               "FLAG_ICONS          ENABLED\n"
                               "NUM_OF_STATE_COLORS 1000\n"
                               "YMAX_SCALE          37\n\n\n"
                               "DEFAULT_SEMANTIC\n\n"
                               "THREAD_FUNC          State As Is\n";

int label_write(struct output *output, const char *label, const char *blank, struct error *error)
{
    struct buffer safe = {0};
    escape_label(&safe, text_of(label));
    struct text text = text_trim(buffer_text(&safe));
    text = text.length ? text : text_of(blank);
    output_write(output, text.bytes, text.length);
    output_string(output, "\n");
    bool failed = safe.failed;
    buffer_release(&safe);
    return failed ? fail_memory(error) : 0;
}

/* Each type's labels stand together, by value. */
struct sorted_labels {
    struct label *items;
    size_t *firsts; /* by type, and one more */
};

static int compare_labels(const void *left, const void *right)
{
    const struct label *a = left;
    const struct label *b = right;
    if (a->type != b->type)
        return a->type < b->type ? -1 : 1;
    return a->value < b->value ? -1 : 1;
}

static int write_labels(struct output *output, const struct sorted_labels *labels, uint32_t type,
                        const char *title, struct error *error)
{
    if (labels->firsts[type] < labels->firsts[type + 1])
        output_string(output, title);
    for (size_t i = labels->firsts[type]; i < labels->firsts[type + 1]; i++) {
        const struct label *label = &labels->items[i];
        output_printf(output, "%" PRId64 "    ", label->value);
        if (type == PALETTE)
            output_printf(output, "{%d,%d,%d}\n", (int)label->colour >> 16 & 0xff,
                          (int)label->colour >> 8 & 0xff, (int)label->colour & 0xff);
        else if (label_write(output, label->text, "(empty)", error))
            return -1;
    }
    return 0;
}

static int write_type(struct output *output, const struct legend *legend, const struct sorted_labels *labels,
                      uint32_t index, struct error *error)
{
    const struct event_type *type = &legend->types[index];
    if (!type->label && type->precision < 0 && labels->firsts[index] == labels->firsts[index + 1])
        return 0;
    output_string(output, "\n\nEVENT_TYPE\n");
    /* Spaced as Extrae does, since scripts search for these lines. */
    uint32_t number = type->number;
    if (type->shape == SHAPE_COUNTER)
        output_printf(output, "7  %" PRIu32 " ", number);
    else if (extrae_type_is_mpi(number))
        output_printf(output, "9   %" PRIu32 "    ", number);
    else
        output_printf(output, "%d    %" PRIu32 "    ", extrae_type_is_argument(number), number);
    if (label_write(output, type->label ? type->label : "", "(unnamed)", error))
        return -1;
    if (type->precision >= 0)
        output_printf(output, "PRECISION %d\n", (int)type->precision);
    return write_labels(output, labels, index, "VALUES\n", error);
}

static int write_sections(struct output *output, const struct legend *legend,
                          const struct sorted_labels *labels, struct key *order, struct error *error)
{
    output_string(output, preamble);
    if (write_labels(output, labels, STATES, "\n\nSTATES\n", error) ||
        write_labels(output, labels, PALETTE, "\n\nSTATES_COLOR\n", error))
        return -1;

    size_t count = 0;
    for (uint32_t index = FIRST_EVENT_TYPE; index < legend->type_count; index++)
        order[count++] = key_of(legend->types[index].number, 0, index);
    keys_sort(order, count, order + count);
    for (size_t i = 0; i < count; i++) {
        if (write_type(output, legend, labels, key_position(order[i]), error))
            return -1;
    }
    output_string(output, "\n");
    return 0;
}

int pcf_write(struct output *output, const struct legend *legend, struct error *error)
{
    struct sorted_labels labels = {calloc(legend->label_count + 1, sizeof *labels.items),
                                   calloc(legend->type_count + 1, sizeof *labels.firsts)};
    struct key *order = calloc(2 * (size_t)legend->type_count, sizeof *order);
    int status;
    if (labels.items && labels.firsts && order) {
        for (size_t i = 0; i < legend->label_count; i++) {
            labels.items[i] = legend->labels[i];
            labels.firsts[legend->labels[i].type + 1]++;
        }
        qsort(labels.items, legend->label_count, sizeof *labels.items, compare_labels);
        for (uint32_t type = 0; type < legend->type_count; type++)
            labels.firsts[type + 1] += labels.firsts[type];
        status = write_sections(output, legend, &labels, order, error);
    } else {
        status = fail_memory(error);
    }
    free(labels.items);
    free(labels.firsts);
    free(order);
    return status;
}
