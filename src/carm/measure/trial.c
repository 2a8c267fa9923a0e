#include "carm/measure/trial.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/cpus.h"
#include "base/date.h"

/* A trial is timed in slices, so that those which the system interrupted can be ignored. */
#define SLICE_SECONDS 0.002
#define TRIAL_SECONDS 0.12
enum { LEAST_SLICES = 3, MOST_SLICES = 64 };

/* Streams start at different offsets in a page: a load waits for a store whose low bits match. */
enum { PAGE = 4096, STAGGER = 1024 + 256, PADDING = KERNEL_STREAM_LIMIT * 2 * PAGE };

struct member {
    struct team *team;
    pthread_t thread;
    char *memory;
    bool touched;
    char *streams[KERNEL_STREAM_LIMIT];
    double rate;
};

struct team {
    const struct trial *trial;
    size_t bytes;
    unsigned count;
    atomic_uint ready, finished;
    atomic_bool abandoned;
    struct member members[];
};

struct team *team_create(unsigned threads, size_t bytes, struct error *error)
{
    struct team *team = calloc(1, sizeof *team + threads * sizeof team->members[0]);
    if (!team) {
        fail_memory(error);
        return NULL;
    }
    team->bytes = (bytes + PADDING) / PAGE * PAGE;
    for (; team->count < threads; team->count++) {
        struct member *member = &team->members[team->count];
        member->team = team;
        member->memory = aligned_alloc(PAGE, team->bytes);
        if (!member->memory) {
            fail(error, "cannot get %zu MB for each of %u threads", team->bytes >> 20, threads);
            team_destroy(team);
            return NULL;
        }
    }
    return team;
}

void team_destroy(struct team *team)
{
    for (unsigned i = 0; team && i < team->count; i++)
        free(team->members[i].memory);
    free(team);
}

static double time_passes(const struct member *member, size_t passes)
{
    const struct trial *trial = member->team->trial;
    double start = seconds_now();

    if (trial->arithmetic)
        trial->arithmetic(passes);
    else
        trial->memory(member->streams, trial->stream_length, passes);
    return seconds_now() - start;
}

/* A barrier that keeps the load on, so that nobody is timed on an idle machine. */
static void work_until_all(const struct member *member, atomic_uint *arrived, size_t passes)
{
    atomic_fetch_add(arrived, 1);
    while (atomic_load(arrived) < member->team->count && !atomic_load(&member->team->abandoned))
        time_passes(member, passes);
}

static int compare_seconds(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The lower quartile: the shortest slice may have had a shared cache to itself. */
static double typical_seconds(const struct member *member, size_t passes)
{
    double slices[MOST_SLICES];
    double total = 0;
    size_t count = 0;

    while (count < LEAST_SLICES || (count < MOST_SLICES && total < TRIAL_SECONDS)) {
        slices[count] = time_passes(member, passes);
        total += slices[count++];
    }
    qsort(slices, count, sizeof slices[0], compare_seconds);
    return slices[count / 4];
}

static void *run_member(void *argument)
{
    struct member *member = argument;
    struct team *team = member->team;
    size_t passes = 1;

    cpus_bind((unsigned)(member - team->members));

    /* The first touch places a page, so it is the thread's own to make. */
    const struct trial *trial = member->team->trial;
    size_t stride = (trial->stream_length + PAGE - 1) / PAGE * PAGE + STAGGER;
    if (!member->touched)
        memset(member->memory, 0x3f, member->team->bytes);
    member->touched = true;
    for (unsigned i = 0; i < KERNEL_STREAM_LIMIT; i++)
        member->streams[i] = member->memory + (i < trial->stream_count ? i * stride : 0);

    while (time_passes(member, passes) < SLICE_SECONDS)
        passes *= 2;
    work_until_all(member, &team->ready, passes);
    member->rate = (double)passes / typical_seconds(member, passes);
    work_until_all(member, &team->finished, passes);
    return NULL;
}

int team_run(struct team *team, const struct trial *trial, double *rate, struct error *error)
{
    unsigned started = 0;
    int fault = 0;

    team->trial = trial;
    atomic_store(&team->ready, 0);
    atomic_store(&team->finished, 0);
    while (started < team->count && !fault) {
        fault = pthread_create(&team->members[started].thread, NULL, run_member, &team->members[started]);
        started += !fault;
    }
    atomic_store(&team->abandoned, fault != 0);

    *rate = 0;
    for (unsigned i = 0; i < started; i++) {
        pthread_join(team->members[i].thread, NULL);
        *rate += team->members[i].rate / team->count;
    }
    errno = fault;
    return fault ? fail_errno(error, "cannot start %u threads", team->count) : 0;
}
