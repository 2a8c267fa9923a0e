#include "carm/measure/processor.h"

#include <stdio.h>

#include "base/cpus.h"
#include "base/number.h"
#include "base/split.h"

enum { PROPERTY_ROOM = 4096 };

/* Empty if it cannot be read. */
static struct text cache_property(int cpu, unsigned cache, const char *name, char *room)
{
    snprintf(room, PROPERTY_ROOM, "/sys/devices/system/cpu/cpu%d/cache/index%u/%s", cpu, cache, name);
    FILE *file = fopen(room, "r");
    if (!file)
        return text_of("");
    size_t length = fread(room, 1, PROPERTY_ROOM, file);
    return fclose(file) == 0 ? text_trim((struct text){room, length}) : text_of("");
}

/* "0-3,8-11" */
static unsigned count_listed(struct text list)
{
    uint64_t count = 0;

    while (list.length) {
        struct text range = text_take_until(&list, ',');
        uint64_t first;
        uint64_t last;
        if (parse_unsigned(text_take_until(&range, '-'), &first))
            count += parse_unsigned(range, &last) && last > first ? last - first + 1 : 1;
    }
    return count ? (unsigned)count : 1;
}

void processor_inspect(struct processor *processor)
{
    unsigned count = cpus_count();
    int cpu = cpus_number(0);
    cpu = cpu < 0 ? 0 : cpu;
    *processor = (struct processor){.cpu_count = count};

    char room[PROPERTY_ROOM];
    uint64_t level;
    uint64_t bytes;
    for (unsigned cache = 0; parse_unsigned(cache_property(cpu, cache, "level", room), &level); cache++) {
        if (level < 1 || level > LEVEL_DRAM ||
            text_is(cache_property(cpu, cache, "type", room), "Instruction"))
            continue;
        if (!parse_size(cache_property(cpu, cache, "size", room), &bytes))
            continue;
        processor->cache_bytes[level - 1] = (size_t)bytes;
        processor->cache_cpus[level - 1] = count_listed(cache_property(cpu, cache, "shared_cpu_list", room));
    }

    if (!processor->cache_bytes[LEVEL_L1])
        *processor = (struct processor){count, {32 << 10, 512 << 10, 16 << 20}, {1, 1, count}, true};
}
