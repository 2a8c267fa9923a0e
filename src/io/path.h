/* File names. Calls that give a string leave it for the caller to free, or give NULL without memory. */
#ifndef IO_PATH_H
#define IO_PATH_H

#include "base/compiler.h"
#include "base/text.h"

enum compression { COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_ZSTD };

/* NULL or "-". */
bool path_is_standard(const char *path);
/* Those, or "/dev/stdout". */
bool path_is_standard_output(const char *path);
bool path_is_file(const char *path);
bool path_is_folder(const char *path);
/* What follows the last slash. */
const char *path_name(const char *path);
/* What precedes the last slash, or ".". */
MUST_CHECK char *path_folder(const char *path);
MUST_CHECK char *path_join(const char *folder, const char *name);

enum compression path_compression(const char *path);
/* ".prv" for "a/run.prv" and for "a/run.prv.gz"; empty if there is none. */
struct text path_suffix(const char *path);
/* "a/run.pcf" for "a/run.prv.gz" and ".pcf". */
MUST_CHECK char *path_with_suffix(const char *path, const char *suffix);

#endif
