/* For affinity, which is used only where it exists. */
#define _GNU_SOURCE

#include "base/cpus.h"

#include <sched.h>
#include <unistd.h>

unsigned cpus_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

int cpus_number(unsigned index)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return -1;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed) && index-- == 0)
            return cpu;
    }
#endif
    (void)index;
    return -1;
}

void cpus_bind(unsigned index)
{
    int cpu = cpus_number(index);
    if (cpu < 0)
        return;
#ifdef CPU_COUNT
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    (void)sched_setaffinity(0, sizeof one, &one);
#endif
}
