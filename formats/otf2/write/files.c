#include "formats/otf2/write/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller,
                                   bool final)
{
    (void)data, (void)type, (void)location, (void)caller, (void) final;
    return OTF2_FLUSH;
}

/* Each buffer gets one chunk. Refusing a second makes libotf2 write the first, where it would
 * otherwise gather 128 MB. */
static void *allocate_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **chunk,
                            uint64_t size)
{
    (void)data, (void)type, (void)location;
    if (*chunk)
        return NULL;
    *chunk = malloc(size);
    return *chunk;
}

static void free_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **chunk, bool final)
{
    (void)data, (void)type, (void)location, (void) final;
    free(*chunk);
    *chunk = NULL;
}

OTF2_Archive *files_create(const char *folder, const char *name, uint64_t location_count)
{
    /* With no callback after a flush, libotf2 adds no BufferFlush event. */
    static const OTF2_FlushCallbacks flush = {always_flush, NULL};
    static const OTF2_MemoryCallbacks memory = {allocate_chunk, free_chunk};
    /* A chunk of definitions must hold a group of all locations, at up to 5 bytes each. */
    uint64_t size = OTF2_CHUNK_SIZE_MIN;
    while (size < OTF2_CHUNK_SIZE_MAX && size < 5 * location_count + 1024)
        size *= 2;
    libotf2_listen();
    OTF2_Archive *archive = OTF2_Archive_Open(folder, name, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN, size,
                                              OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!archive)
        return NULL;
    if (OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL) ||
        OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL) ||
        OTF2_Archive_SetSerialCollectiveCallbacks(archive) ||
        OTF2_Archive_SetCreator(archive, PACKAGE_STRING) || OTF2_Archive_OpenEvtFiles(archive)) {
        (void)OTF2_Archive_Close(archive);
        return NULL;
    }
    return archive;
}

OTF2_ErrorCode files_end_events(OTF2_Archive *archive, uint64_t location_count)
{
    OTF2_ErrorCode code = OTF2_Archive_CloseEvtFiles(archive);
    if (code == OTF2_SUCCESS)
        code = OTF2_Archive_OpenDefFiles(archive);
    for (uint64_t i = 0; i < location_count && code == OTF2_SUCCESS; i++) {
        OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(archive, i);
        code = writer ? OTF2_Archive_CloseDefWriter(archive, writer) : OTF2_ERROR_INVALID;
    }
    return code == OTF2_SUCCESS ? OTF2_Archive_CloseDefFiles(archive) : code;
}

/* The anchor holds the id in this machine's byte order. */
static bool replace_id(int descriptor, uint64_t old, uint64_t id)
{
    char bytes[4096];
    ssize_t size = read(descriptor, bytes, sizeof bytes);
    if (size < 0)
        return false;
    ptrdiff_t offset =
        text_find((struct text){bytes, (size_t)size}, (struct text){(const char *)&old, sizeof old});
    return offset < 0 || pwrite(descriptor, &id, sizeof id, offset) == (ssize_t)sizeof id;
}

int files_set_id(const char *anchor, uint64_t id, struct error *error)
{
    uint64_t old = 0;
    OTF2_Reader *reader = OTF2_Reader_Open(anchor);
    OTF2_ErrorCode code = reader ? OTF2_Reader_GetTraceId(reader, &old) : OTF2_ERROR_INVALID;
    if (reader)
        (void)OTF2_Reader_Close(reader);
    if (code != OTF2_SUCCESS)
        return fail_libotf2(error, "cannot read the anchor back");

    int descriptor = open(anchor, O_RDWR | O_CLOEXEC);
    bool done = descriptor >= 0 && replace_id(descriptor, old, id);
    if (descriptor >= 0 && close(descriptor) != 0)
        done = false;
    return done ? 0 : fail_errno(error, "cannot write the anchor");
}
