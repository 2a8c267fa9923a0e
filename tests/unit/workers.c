#include "base/workers.h"

#include <sched.h>

#include "base/job_queue.h"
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

static void release_counting_job(struct job *job)
{
    struct counting_job *self = (struct counting_job *)job;
    CHECK_INTEGER(self->runs, JOBS / ROUNDS);
}

static void a_queue_gives_its_jobs_back_in_order(void)
{
    for (unsigned threads = 1; threads <= 4; threads++) {
        struct workers *workers = workers_create(threads);
        struct job_queue queue;
        struct counting_job *submitted[JOBS];
        REQUIRE(job_queue_init(&queue, workers, ROUNDS, sizeof(struct counting_job)) == 0);
        CU_ASSERT(!job_queue_collect(&queue));
        for (int i = 0; i < JOBS; i++) {
            CHECK_INTEGER(job_queue_is_full(&queue), i >= ROUNDS);
            if (i >= ROUNDS) {
                CU_ASSERT_PTR_EQUAL(job_queue_collect(&queue), submitted[i - ROUNDS]);
                CHECK_INTEGER(submitted[i - ROUNDS]->runs, i / ROUNDS);
            }
            submitted[i] = job_queue_vacant(&queue);
            job_queue_submit(&queue, count);
        }
        job_queue_release(&queue, release_counting_job);
        workers_destroy(workers);
    }
}

struct turn_job {
    struct job job;
    int index, *finished;
    bool has_run, is_in_turn;
};

static void run_unevenly(struct job *job)
{
    struct turn_job *self = (struct turn_job *)job;
    if (self->index % 3 == 0)
        sched_yield();
    self->has_run = true;
}

static void finish_in_turn(struct job *job)
{
    struct turn_job *self = (struct turn_job *)job;
    self->is_in_turn = self->has_run == (self->job.run != NULL) && (*self->finished)++ == self->index;
}

static void check_turn(struct job *job)
{
    CU_ASSERT(((struct turn_job *)job)->is_in_turn);
}

static void jobs_finish_in_order(void)
{
    for (unsigned threads = 1; threads <= 16; threads *= 2) {
        struct workers *workers = workers_create(threads);
        struct job_queue queue;
        int finished = 0;
        REQUIRE(job_queue_init(&queue, workers, ROUNDS, sizeof(struct turn_job)) == 0);
        for (int i = 0; i < JOBS; i++) {
            if (job_queue_is_full(&queue))
                check_turn(job_queue_collect(&queue));
            *(struct turn_job *)job_queue_vacant(&queue) =
                (struct turn_job){.index = i, .finished = &finished};
            job_queue_submit_steps(&queue, i % 4 ? run_unevenly : NULL, finish_in_turn);
        }
        job_queue_release(&queue, check_turn);
        CHECK_INTEGER(finished, JOBS);
        workers_destroy(workers);
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(every_job_runs_once_with_any_number_of_threads),
        TEST(a_queue_gives_its_jobs_back_in_order),
        TEST(jobs_finish_in_order),
    };
    return RUN_SUITE(tests);
}
