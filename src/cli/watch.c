#include "cli/watch.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "io/temporary.h"

enum { TICK_MILLISECONDS = 200, QUIET_TICKS = 4, STACK_SIZE = 1 << 20, WAKING_SIGNAL = SIGURG };

/* A batch system sends the last three shortly before its time limit. */
static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2};

static struct {
    pthread_t thread;
    sigset_t signals;
    struct run *run;
    atomic_bool stopping, diverted, interrupted;
    bool progress_wanted, progress_shown; /* under progress_lock */
} watch;

static pthread_mutex_t progress_lock = PTHREAD_MUTEX_INITIALIZER;

static struct timespec span_of(unsigned milliseconds)
{
    return (struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L};
}

static void show_progress(void)
{
    const char *phase = atomic_load(&watch.run->phase);
    pthread_mutex_lock(&progress_lock);
    if (watch.progress_wanted && phase && tcgetpgrp(STDERR_FILENO) == getpgrp()) {
        uint64_t done = atomic_load(&watch.run->done);
        uint64_t total = atomic_load(&watch.run->total);
        if (total > 0 && done <= total)
            fprintf(stderr, "\rtravert: %s, %u %%\033[K", phase,
                    (unsigned)(100.0 * (double)done / (double)total));
        else if (done >= 1000000)
            fprintf(stderr, "\rtravert: %s, %" PRIu64 " M\033[K", phase, done / 1000000);
        else
            fprintf(stderr, "\rtravert: %s\033[K", phase);
        watch.progress_shown = true;
    }
    pthread_mutex_unlock(&progress_lock);
}

void watch_end_progress(void)
{
    pthread_mutex_lock(&progress_lock);
    if (watch.progress_shown)
        fputs("\r\033[K", stderr);
    watch.progress_wanted = watch.progress_shown = false;
    pthread_mutex_unlock(&progress_lock);
}

static void *keep_watch(void *unused)
{
    const struct timespec tick = span_of(TICK_MILLISECONDS);
    for (uint64_t ticks = 0; !atomic_load(&watch.stopping); ticks++) {
        int number = sigtimedwait(&watch.signals, NULL, &tick);
        if (number < 0 && ticks >= QUIET_TICKS)
            show_progress();
        if (number < 0 || number == WAKING_SIGNAL)
            continue;
        if (!atomic_load(&watch.diverted) || atomic_exchange(&watch.interrupted, true)) {
            /* End by the signal itself, so that a shell stops its script too. */
            temporaries_abandon();
            watch_end_progress();
            pthread_sigmask(SIG_UNBLOCK, &watch.signals, NULL);
            raise(number);
            _exit(128 + number);
        }
    }
    return unused;
}

static bool terminal_can_erase(void)
{
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

static int start_thread(void)
{
    pthread_attr_t attributes;
    int failure = pthread_attr_init(&attributes);
    if (failure)
        return failure;
    (void)pthread_attr_setstacksize(&attributes, STACK_SIZE);
    failure = pthread_create(&watch.thread, &attributes, keep_watch, NULL);
    pthread_attr_destroy(&attributes);
    return failure;
}

int watch_start(struct run *run, bool progress, struct error *error)
{
    watch.run = run;
    watch.progress_wanted = progress && terminal_can_erase();
    /* Signals that the parent ignores, as nohup does, stay ignored. */
    sigemptyset(&watch.signals);
    sigaddset(&watch.signals, WAKING_SIGNAL);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&watch.signals, ending_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &watch.signals, NULL);
    errno = start_thread();
    return errno ? fail_errno(error, "cannot start a thread") : 0;
}

void watch_stop(void)
{
    atomic_store(&watch.stopping, true);
    pthread_kill(watch.thread, WAKING_SIGNAL);
    pthread_join(watch.thread, NULL);
    watch_end_progress();
    pthread_sigmask(SIG_UNBLOCK, &watch.signals, NULL);
}

bool watch_wait_for_interrupt(unsigned milliseconds)
{
    atomic_store(&watch.diverted, true);
    for (unsigned left = milliseconds; left > 0 && !atomic_load(&watch.interrupted);) {
        unsigned step = left < TICK_MILLISECONDS ? left : TICK_MILLISECONDS;
        const struct timespec span = span_of(step);
        nanosleep(&span, NULL);
        left -= step;
    }
    return atomic_load(&watch.interrupted);
}
