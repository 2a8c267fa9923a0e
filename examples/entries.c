/* Prints when each container enters each state or region.
 *
 *   cc entries.c $(pkg-config --cflags --libs travert) -o entries */
#include <inttypes.h>
#include <stdio.h>
#include <travert.h>

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: entries TRACE [DESCRIPTION]\n", stderr);
        return 2;
    }
    tv_trace *trace = tv_open(argv[1], argv[2]);
    const tv_event *event;
    while ((event = tv_next(trace))) {
        if (tv_event_kind(event) != TV_PUSH)
            continue;
        const char *who = tv_container_name(trace, tv_event_container(event));
        const char *what = tv_value_label(trace, tv_event_value(event));
        printf("%" PRId64 "\t%s\t%s\n", tv_event_time(event), who, what);
    }

    const char *warning;
    for (size_t i = 0; (warning = tv_warning(trace, i)); i++)
        fprintf(stderr, "warning: %s\n", warning);
    const char *error = tv_error(trace);
    int status = error != NULL;
    if (error)
        fprintf(stderr, "%s\n", error);
    tv_close(trace);
    return status;
}
