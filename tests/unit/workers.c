#include "base/workers.h"

#include "base/report.h"
#include "tests/unit/harness.h"

enum { JOBS = 200, ROUNDS = 5 };

struct counting_job {
    struct job job;
    struct report *report;
    int runs;
};

static void count(struct job *job)
{
    struct counting_job *self = (struct counting_job *)job;
    self->runs++;
    report_count(self->report, FINDING_LEFT_OUT, "jobs ran", 1, NULL);
}

static void check_pool(struct workers *workers)
{
    struct report *report = report_create();
    struct counting_job jobs[JOBS];
    for (int i = 0; i < JOBS; i++)
        jobs[i] = (struct counting_job){.job.run = count, .report = report};
    workers_wait(workers, &jobs[0].job);
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < JOBS; i++)
            workers_submit(workers, &jobs[i].job);
        for (int i = JOBS - 1; i >= 0; i--) {
            workers_wait(workers, &jobs[i].job);
            CU_ASSERT(workers_finished(workers, &jobs[i].job) && jobs[i].runs == round);
        }
    }
    CHECK_INTEGER(report_finding(report, 0)->count, JOBS * ROUNDS);
    report_destroy(report);
    workers_destroy(workers);
}

static void every_job_runs_once_with_any_number_of_threads(void)
{
    check_pool(NULL);
    for (unsigned threads = 1; threads <= 4; threads++)
        check_pool(workers_create(threads));
}

int main(void)
{
    static const struct test tests[] = {
        TEST(every_job_runs_once_with_any_number_of_threads),
    };
    return RUN_SUITE(tests);
}
