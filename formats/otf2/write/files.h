/* The files of an archive that libotf2 writes. */
#ifndef FORMATS_OTF2_WRITE_FILES_H
#define FORMATS_OTF2_WRITE_FILES_H

#include "formats/otf2/api.h"

/* Opens it for events, in bounded memory. On NULL, fail_libotf2 has the reason. */
OTF2_Archive *files_create(const char *folder, const char *name, uint64_t location_count);
/* Writes the locations' own definitions, which are empty. */
OTF2_ErrorCode files_end_events(OTF2_Archive *archive, uint64_t location_count);

/* libotf2 gives a closed archive a random id. This replaces it, so that output can be repeated. */
MUST_CHECK int files_set_id(const char *anchor, uint64_t id, struct error *error);

#endif
