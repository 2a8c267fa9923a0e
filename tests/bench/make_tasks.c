/* Prints the same synthetic tasks in two home-made formats; see tasks-csv.tdl and tasks-binary.tdl.
 *
 *   make_tasks csv|binary TASKS */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORKERS = 32, PERIOD = 100000 };

static const char *const kernels[] = {"potrf", "trsm", "syrk", "gemm"};

static void put_little_endian(uint64_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        putchar((int)(value >> 8 * i & 0xff));
}

static void print_task(uint64_t index, int binary)
{
    uint64_t worker = index % WORKERS, kernel = index / WORKERS % 4, flops = 100000 + index * 7919 % 900000;
    uint64_t start = index / WORKERS * PERIOD + worker * 13, end = start + 20000 + index * 104729 % 70000;
    if (!binary) {
        printf("w%" PRIu64 ",%s,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", worker, kernels[kernel], start, end,
               flops);
        return;
    }
    put_little_endian(worker, 2);
    put_little_endian(kernel, 2);
    put_little_endian(start, 8);
    put_little_endian(end, 8);
    put_little_endian(flops, 4);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: make_tasks csv|binary TASKS\n", stderr);
        return 2;
    }
    int binary = strcmp(argv[1], "binary") == 0;
    uint64_t count = strtoull(argv[2], NULL, 10);
    fputs(binary ? "TASK" : "worker,kernel,start,end,flops\n", stdout);
    for (uint64_t index = 0; index < count; index++)
        print_task(index, binary);
    return fflush(stdout) || ferror(stdout);
}
