#include "formats/otf2/read/archive.h"

#include <unistd.h>

#include "formats/otf2/read/anchor.h"
#include "io/guard.h"

OTF2_Reader *archive_new_reader(const struct archive *archive, struct error *error)
{
    libotf2_listen();
    OTF2_Reader *reader = OTF2_Reader_Open(archive->anchor);
    if (reader && OTF2_Reader_SetSerialCollectiveCallbacks(reader) == OTF2_SUCCESS)
        return reader;
    fail_libotf2(error, "%s: cannot open the archive", archive->anchor);
    if (reader)
        (void)OTF2_Reader_Close(reader);
    return NULL;
}

static int find_and_guard_files(struct archive *archive, const char *path, struct error *error)
{
    archive->anchor = anchor_find(path, &archive->arena, error);
    if (!archive->anchor || anchor_check(archive->anchor, error))
        return -1;
    struct text stem = {archive->anchor, strlen(archive->anchor) - strlen(ANCHOR_SUFFIX)};
    archive->stem = arena_copy(&archive->arena, stem);
    archive->definitions = arena_printf(&archive->arena, "%.*s.def", TEXT_ARGUMENTS(stem));
    if (!archive->stem || !archive->definitions)
        return fail_memory(error);
    if (access(archive->definitions, R_OK) != 0)
        return fail_errno(error, "%s: the archive's definitions", archive->definitions);
    if (guard_path(archive->anchor, error) || guard_path(archive->definitions, error))
        return -1;
    return access(archive->stem, F_OK) == 0 ? guard_path(archive->stem, error) : 0;
}

static bool is_chunk_size(uint64_t size)
{
    return size >= OTF2_CHUNK_SIZE_MIN && size <= OTF2_CHUNK_SIZE_MAX;
}

static int read_layout(struct archive *archive, OTF2_Reader *reader, struct error *error)
{
    OTF2_FileSubstrate substrate = OTF2_SUBSTRATE_UNDEFINED;
    if (OTF2_Reader_GetChunkSize(reader, &archive->event_chunk_size, &archive->definition_chunk_size) ||
        OTF2_Reader_GetFileSubstrate(reader, &substrate))
        return fail_libotf2(error, "%s: the anchor is damaged", archive->anchor);
    if (!is_chunk_size(archive->event_chunk_size) || !is_chunk_size(archive->definition_chunk_size))
        return fail(error, "%s: the anchor is damaged: it gives an impossible chunk size", archive->anchor);
    if (substrate != OTF2_SUBSTRATE_POSIX && substrate != OTF2_SUBSTRATE_SION)
        return fail(error, "%s: the anchor says that the archive has no files", archive->anchor);
    archive->has_plain_files = substrate == OTF2_SUBSTRATE_POSIX;
    return 0;
}

/* What tools have added to the recording. */
static void count_extras(struct archive *archive, OTF2_Reader *reader)
{
    struct report *report = archive->run->report;
    uint32_t count = 0;
    if (OTF2_Reader_GetNumberOfSnapshots(reader, &count) == OTF2_SUCCESS && count > 0)
        report_count(report, ROUTINE_LEFT_OUT, "OTF2 snapshots are not read", count, "%s", archive->anchor);
    if (OTF2_Reader_GetNumberOfThumbnails(reader, &count) == OTF2_SUCCESS && count > 0)
        report_count(report, ROUTINE_LEFT_OUT, "OTF2 thumbnails are not read", count, "%s", archive->anchor);
    const char *markers = arena_printf(&archive->arena, "%s.marker", archive->stem);
    if (markers && access(markers, F_OK) == 0)
        report_count(report, FINDING_LEFT_OUT, "OTF2 marker files are not read", 1, "%s", markers);
}

OTF2_Reader *archive_open(struct archive *archive, const char *path, struct run *run, struct error *error)
{
    archive->run = run;
    if (find_and_guard_files(archive, path, error))
        return NULL;
    OTF2_Reader *reader = archive_new_reader(archive, error);
    if (!reader)
        return NULL;
    if (read_layout(archive, reader, error)) {
        (void)OTF2_Reader_Close(reader);
        return NULL;
    }
    count_extras(archive, reader);
    return reader;
}

void archive_release(struct archive *archive)
{
    arena_release(&archive->arena);
}
