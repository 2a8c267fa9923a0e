/* Prints a synthetic Pajé trace in SimGrid's dialect.
 *
 *   make_paje sorted|by-thread|open-state|open-message RANKS ITERATIONS
 *
 * An iteration lasts 100 us. In it each rank computes for 50 us, sends to the next rank for 10 us
 * and waits for 30 us for the message of the previous one. by-thread writes one rank after
 * another; the last two add a state or a message that lasts from the start to the end. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PERIOD = 100, STEPS = 5 };

static const char header[] =
    "#This file imitates SimGrid-3.32.0\n"
    "%EventDef PajeDefineContainerType 0\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDefineStateType 2\n% Alias string\n% Type string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDefineLinkType 4\n% Alias string\n% Type string\n% StartContainerType string\n"
    "% EndContainerType string\n% Name string\n%EndEventDef\n"
    "%EventDef PajeDefineEntityValue 5\n% Alias string\n% Type string\n% Name string\n% Color color\n"
    "%EndEventDef\n"
    "%EventDef PajeCreateContainer 6\n% Time date\n% Alias string\n% Type string\n% Container string\n"
    "% Name string\n%EndEventDef\n"
    "%EventDef PajePushState 12\n% Time date\n% Type string\n% Container string\n% Value string\n"
    "%EndEventDef\n"
    "%EventDef PajePopState 13\n% Time date\n% Type string\n% Container string\n%EndEventDef\n"
    "%EventDef PajeStartLink 15\n% Time date\n% Type string\n% Container string\n% Value string\n"
    "% StartContainer string\n% Key string\n%EndEventDef\n"
    "%EventDef PajeEndLink 16\n% Time date\n% Type string\n% Container string\n% Value string\n"
    "% EndContainer string\n% Key string\n%EndEventDef\n"
    "0 1 0 MPI\n2 2 1 MPI_STATE\n4 3 0 1 1 MPI_LINK\n"
    "5 6 2 computing \"0 1 1\"\n5 7 2 PMPI_Send \"0 0 1\"\n5 8 2 PMPI_Recv \"1 0 0\"\n5 9 2 main \"0 1 0\"\n";

static long ranks;

static void begin_record(int kind, long microseconds)
{
    printf("%d %ld.%06ld ", kind, microseconds / 1000000, microseconds % 1000000);
}

static void push(long time, long rank, int value)
{
    begin_record(12, time);
    printf("2 %ld %d\n", rank, value);
}

static void pop(long time, long rank)
{
    begin_record(13, time);
    printf("2 %ld\n", rank);
}

static void link_end(int kind, long time, long rank, long sender, long serial)
{
    begin_record(kind, time);
    printf("3 0 PTP %ld %ld_%ld_7_%ld\n", rank, sender, sender % ranks + 1, serial);
}

static void print_step(long iteration, int step, long rank)
{
    long start = iteration * PERIOD;
    if (step == 0) {
        push(start + 5, rank, 6);
    } else if (step == 1) {
        pop(start + 55, rank);
        push(start + 55, rank, 7);
        link_end(15, start + 55, rank, rank, iteration);
    } else if (step == 2) {
        pop(start + 65, rank);
        push(start + 65, rank, 8);
    } else if (step == 3) {
        link_end(16, start + 90, rank, rank > 1 ? rank - 1 : ranks, iteration);
    } else {
        pop(start + 95, rank);
    }
}

static void print_ranks(long first, long last, long iterations)
{
    for (long iteration = 0; iteration < iterations; iteration++)
        for (int step = 0; step < STEPS; step++)
            for (long rank = first; rank <= last; rank++)
                print_step(iteration, step, rank);
}

static void print_body(const char *shape, long iterations)
{
    if (strcmp(shape, "by-thread") == 0) {
        for (long rank = 1; rank <= ranks; rank++)
            print_ranks(rank, rank, iterations);
    } else if (strcmp(shape, "open-state") == 0) {
        push(1, 1, 9);
        print_ranks(1, ranks, iterations);
        pop(iterations * PERIOD, 1);
    } else if (strcmp(shape, "open-message") == 0) {
        link_end(15, 1, 1, 1, iterations);
        print_ranks(1, ranks, iterations);
        link_end(16, iterations * PERIOD, 2, 1, iterations);
    } else {
        print_ranks(1, ranks, iterations);
    }
}

int main(int argc, char **argv)
{
    ranks = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    if (ranks < 2) {
        fputs("usage: make_paje sorted|by-thread|open-state|open-message RANKS ITERATIONS\n", stderr);
        return 2;
    }
    fputs(header, stdout);
    for (long rank = 1; rank <= ranks; rank++)
        printf("6 0.000000 %ld 1 0 \"rank-%ld\"\n", rank, rank - 1);
    print_body(argv[1], strtol(argv[3], NULL, 10));
    return fflush(stdout) || ferror(stdout);
}
