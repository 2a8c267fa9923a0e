#include "base/run.h"

#include <inttypes.h>
#include <stdlib.h>

void run_init(struct run *run)
{
    const char *tmpdir = getenv("TMPDIR");
    *run =
        (struct run){.threads = 1, .memory = DEFAULT_MEMORY, .tmpdir = tmpdir && *tmpdir ? tmpdir : "/tmp"};
}

void run_begin_phase(struct run *run, const char *phase, uint64_t total)
{
    atomic_store(&run->done, 0);
    atomic_store(&run->total, total);
    atomic_store(&run->phase, phase);
}

int run_check_strict(const struct run *run, struct error *error)
{
    if (!run->strict)
        return 0;
    const struct finding *finding;
    for (size_t i = 0; (finding = report_finding(run->report, i)); i++) {
        if (finding->level != FINDING_REPAIRED)
            continue;
        fail(error, "%" PRIu64 " %s, and --strict allows no repair", finding->count, finding->what);
        return finding->place_count ? fail_at(error, "%s", finding->places[0]) : -1;
    }
    return 0;
}
