/* libotf2, across its versions, with its messages kept off standard error. */
#ifndef FORMATS_OTF2_API_H
#define FORMATS_OTF2_API_H

#include <otf2/otf2.h>

#include "base/error.h"

#if OTF2_VERSION_MAJOR >= 3
#define SINCE_OTF2_3(...) __VA_ARGS__
#define BEFORE_OTF2_3(...)
#else
#define SINCE_OTF2_3(...)
#define BEFORE_OTF2_3(...) __VA_ARGS__
#endif

/* Forgets what libotf2 has said on this thread. Call it before the first use of libotf2. */
void libotf2_listen(void);
/* Whether libotf2 has reported an error on this thread since. It returns success after some. */
bool libotf2_complained(void);
/* Appends ": " and the first complaint, which is the root cause, and forgets it. Returns -1. */
int fail_libotf2(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Passes the first `count` global definitions to `callbacks`, and deletes those. */
OTF2_ErrorCode libotf2_read_globals(OTF2_Reader *reader, OTF2_GlobalDefReaderCallbacks *callbacks, void *data,
                                    uint64_t count);

#endif
