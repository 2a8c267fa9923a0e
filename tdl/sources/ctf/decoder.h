/* libbabeltrace2 is not thread-safe, and on damaged input it prints, aborts or takes all memory. So it runs
 * in a child process, which packs the records and sends them through a pipe. */
#ifndef TDL_SOURCES_CTF_DECODER_H
#define TDL_SOURCES_CTF_DECODER_H

#include "tdl/sources/structured/kinds.h"

/* Followed by the name of a stream, and then by the content. */
struct ctf_frame {
    enum ctf_frame_kind {
        CTF_RECORDS,
        CTF_LOST_EVENTS, /* by the tracer; the content is a uint64_t, which is 0 for an unknown number */
        CTF_LOST_PACKETS,
        CTF_DAMAGE, /* the content of these three is a cause */
        CTF_CRASH,
        CTF_FAILURE,
        CTF_END,
    } kind;
    int64_t position;
    size_t name_length, length;
};

/* For a new child. It may make a folder named `scratch`, if that is not NULL. */
_Noreturn void ctf_decode(const struct structure_request *request, const char *scratch, int output);

#endif
