#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "formats/paraver/write/companions.h"

static void start_level(struct output *output, const char *level, uint32_t size)
{
    output_printf(output, "LEVEL %s SIZE %" PRIu32 "\n", level, size);
}

enum upper_level { LEVEL_TASK, LEVEL_APPLICATION };

/* NULL unless the row is the first of its task or application. */
static const struct container *begun_by(const struct row *row, enum upper_level level,
                                        const struct definitions *definitions)
{
    if (row->thread != 1 || (level == LEVEL_APPLICATION && row->task != 1))
        return NULL;
    return &definitions->containers[level == LEVEL_TASK ? row->task_container : row->application_container];
}

/* Extrae writes neither level, so they only appear if a Paraver trace brought them. */
static int write_upper_level(struct output *output, const struct rows *rows, enum upper_level level,
                             const struct definitions *definitions, struct error *error)
{
    uint32_t size = 0;
    bool has_names = false;
    for (uint32_t i = 0; i < rows->count; i++) {
        const struct container *container = begun_by(&rows->items[i], level, definitions);
        size += container != NULL;
        has_names |=
            container && (container->flags & (CONTAINER_PLACED | CONTAINER_UNNAMED)) == CONTAINER_PLACED;
    }
    if (!has_names)
        return 0;
    output_string(output, "\n");
    start_level(output, level == LEVEL_TASK ? "TASK" : "APPL", size);
    for (uint32_t i = 0; i < rows->count; i++) {
        const struct container *container = begun_by(&rows->items[i], level, definitions);
        if (container && label_write(output, container->name, "", error))
            return -1;
    }
    return 0;
}

/* The " #2" that ends the name of a lane, or else the empty end. */
static const char *lane_suffix(const char *name)
{
    const char *mark = strrchr(name, '#');
    bool is_lane = mark && mark - name > 1 && mark[-1] == ' ' && isdigit((unsigned char)mark[-2]);
    return is_lane ? mark - 1 : name + strlen(name);
}

/* Puts the numbers in a name after those in `last`, which keeps the last two. Gives how many there were. */
static unsigned read_numbers(const char *name, unsigned long last[2])
{
    unsigned count = 0;
    const char *lane = lane_suffix(name);
    while ((name += strcspn(name, "0123456789")) < lane) {
        char *end;
        last[0] = last[1];
        last[1] = strtoul(name, &end, 10);
        name = end;
        count++;
    }
    return count;
}

/* "CUDA", "HIP", or NULL for a row that is no stream of either. */
static const char *runtime_of(const struct mapping *mapping, const struct row *row)
{
    static const uint32_t types[] = {TYPE_CUDA_CALL, TYPE_CUDA_COPY, TYPE_CUDA_KERNEL,
                                     TYPE_CUDA_COPY_OF_DIMEMAS};
    const struct container *container = &mapping->definitions->containers[row->container];
    if (container->role != ROLE_STREAM || row->is_placed)
        return NULL;
    bool has_cuda = false, has_hip = false;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        has_cuda |= legend_find_type(&mapping->legend, types[i]) != 0;
        has_hip |= legend_find_type(&mapping->legend, types[i] + TYPE_HIP_OFFSET) != 0;
    }
    if (has_hip && (!has_cuda || strstr(container->name, "HIP")))
        return "HIP";
    return has_cuda ? "CUDA" : NULL;
}

/* BSC's tools know a GPU's streams by names like CUDA-D0.S7-host. The source's name ends in the device's and
 * the stream's numbers, or has the stream's alone, under a device. */
static int write_thread(struct output *output, const struct rows *rows, const struct row *row,
                        const struct mapping *mapping, struct error *error)
{
    const char *runtime = runtime_of(mapping, row);
    if (!runtime)
        return label_write(output, row->name, "thread", error);
    const struct container *stream = &mapping->definitions->containers[row->container];
    unsigned long numbers[2] = {0, 0};
    if (stream->parent != row->task_container)
        read_numbers(mapping->definitions->containers[stream->parent].name, numbers);
    if (read_numbers(stream->name, numbers) == 0) {
        numbers[0] = numbers[1];
        numbers[1] = row->thread;
    }
    struct buffer name = {0};
    buffer_printf(&name, "%s-D%lu.S%lu-", runtime, numbers[0], numbers[1]);
    for (const char *host = rows->nodes[row->node].name; *host; host++)
        buffer_append(&name, *host == ' ' ? "_" : host, 1);
    buffer_printf(&name, "%s", lane_suffix(stream->name));
    const char *label = buffer_string(&name);
    int status = name.failed ? fail_memory(error) : label_write(output, label, "", error);
    buffer_release(&name);
    return status;
}

int row_file_write(struct output *output, const struct rows *rows, const struct mapping *mapping,
                   struct error *error)
{
    const struct definitions *definitions = mapping->definitions;
    if (rows->node_count > 0) {
        start_level(output, "CPU", rows->cpu_count);
        for (uint32_t cpu = 1; cpu <= rows->cpu_count; cpu++) {
            if (label_write(output, rows->cpus[cpu].name, "cpu", error))
                return -1;
        }
        output_string(output, "\n");
        start_level(output, "NODE", rows->node_count);
        for (uint32_t node = 1; node <= rows->node_count; node++) {
            if (label_write(output, rows->nodes[node].name, "node", error))
                return -1;
        }
        output_string(output, "\n");
    }
    start_level(output, "THREAD", rows->count);
    for (uint32_t i = 0; i < rows->count; i++) {
        if (write_thread(output, rows, &rows->items[i], mapping, error))
            return -1;
    }
    if (write_upper_level(output, rows, LEVEL_TASK, definitions, error))
        return -1;
    return write_upper_level(output, rows, LEVEL_APPLICATION, definitions, error);
}
