#include "formats/common/losses.h"

void losses_report(uint64_t cpus, const struct definitions *definitions, struct report *report)
{
    uint64_t hosts = 0;
    uint64_t numbers = 0;
    for (uint32_t id = 1; id <= definitions->container_count; id++)
        hosts += definitions->containers[id].host != 0;
    for (uint32_t id = 1; id <= definitions->channel_count; id++)
        numbers += (definitions->channels[id].flags & CHANNEL_CODED) != 0;

    report_count(report, ROUTINE_LEFT_OUT, "events name a cpu, which is left out", cpus, NULL);
    report_count(report, ROUTINE_LEFT_OUT, "containers name their host, which is left out", hosts, NULL);
    report_count(report, ROUTINE_LEFT_OUT,
                 "event types keep their labels, and their Paraver numbers are left out", numbers, NULL);
    report_count(report, ROUTINE_LEFT_OUT, "communicators are left out", definitions->communicator_count,
                 NULL);
}
