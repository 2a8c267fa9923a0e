/* The body of a .prv before it is text: blocks of records that any thread can print.
 * A block is kept in a `struct batch`. Times are Paraver's. */
#ifndef FORMATS_PARAVER_WRITE_LINES_H
#define FORMATS_PARAVER_WRITE_LINES_H

#include <stdint.h>

/* What happens on a row at one time: a state if `end` is later, and a line of events if pairs
 * follow. With the count MESSAGE_FOLLOWS it is a communication instead. */
struct line {
    int64_t time, end;
    uint32_t row, cpu;
    uint32_t state;
    uint32_t pair_count;
};

#define MESSAGE_FOLLOWS UINT32_MAX

struct line_pair {
    int64_t value;
    uint32_t type; /* an index in the legend */
    uint32_t is_unsigned;
};

struct line_message {
    int64_t physical_send, logical_receive, physical_receive;
    int64_t size, tag;
    uint32_t row, cpu; /* the receiver's */
};

#endif
