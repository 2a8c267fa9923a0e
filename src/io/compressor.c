#include "io/compressor.h"

#include <errno.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "io/descriptor.h"

enum {
    PIECE_SIZE = 1 << 20,
    PACKED_ROOM = PIECE_SIZE + PIECE_SIZE / 64, /* above the bounds of both libraries */
    PIECE_MEMORY = 4 << 20,                     /* both buffers and a library's state */
    GZIP_LEVEL = 3,
    GZIP_MEMORY_LEVEL = 8,
    ZSTD_LEVEL = 3,
};

/* A zstd frame, or a run of deflate blocks within the file's one gzip member. */
struct piece {
    struct job job;
    ZSTD_CCtx *zstd;
    bool busy, last;
    size_t size, packed_size; /* the latter is 0 after a failure */
    uLong checksum;
    char bytes[PIECE_SIZE];
    char packed[PACKED_ROOM];
};

struct compressor {
    enum compression compression;
    int descriptor;
    struct workers *workers;
    bool started;
    uLong checksum;
    uint64_t size;
    size_t current, count;
    struct piece *pieces[]; /* a ring, filled as needed */
};

static void pack_gzip(struct job *job)
{
    struct piece *piece = (struct piece *)job;
    z_stream gzip = {.next_in = (const Bytef *)piece->bytes,
                     .avail_in = (uInt)piece->size,
                     .next_out = (Bytef *)piece->packed,
                     .avail_out = PACKED_ROOM};
    piece->packed_size = 0;
    piece->checksum = crc32(0, gzip.next_in, gzip.avail_in);
    if (deflateInit2(&gzip, GZIP_LEVEL, Z_DEFLATED, -MAX_WBITS, GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
        Z_OK)
        return;
    if (deflate(&gzip, piece->last ? Z_FINISH : Z_SYNC_FLUSH) == (piece->last ? Z_STREAM_END : Z_OK))
        piece->packed_size = PACKED_ROOM - gzip.avail_out;
    deflateEnd(&gzip);
}

static size_t pack_frame(struct piece *piece)
{
#if ZSTD_VERSION_NUMBER >= 10400
    (void)ZSTD_CCtx_setParameter(piece->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    (void)ZSTD_CCtx_setParameter(piece->zstd, ZSTD_c_checksumFlag, 1);
    return ZSTD_compress2(piece->zstd, piece->packed, PACKED_ROOM, piece->bytes, piece->size);
#else
    return ZSTD_compressCCtx(piece->zstd, piece->packed, PACKED_ROOM, piece->bytes, piece->size, ZSTD_LEVEL);
#endif
}

static void pack_zstd(struct job *job)
{
    struct piece *piece = (struct piece *)job;
    if (!piece->zstd)
        piece->zstd = ZSTD_createCCtx();
    size_t size = piece->zstd ? pack_frame(piece) : 0;
    piece->packed_size = ZSTD_isError(size) ? 0 : size;
}

struct compressor *compressor_create(enum compression compression, int descriptor, const struct run *run)
{
    size_t count = run->workers ? (size_t)run->threads + 1 : 1;
    size_t affordable = run->memory / 8 / PIECE_MEMORY;
    if (count > affordable)
        count = affordable > 0 ? affordable : 1;
    struct compressor *compressor = calloc(1, sizeof *compressor + count * sizeof(struct piece *));
    if (!compressor)
        return NULL;
    compressor->compression = compression;
    compressor->descriptor = descriptor;
    compressor->workers = run->workers;
    compressor->count = count;
    return compressor;
}

void compressor_destroy(struct compressor *compressor)
{
    for (size_t i = 0; compressor && i < compressor->count; i++) {
        struct piece *piece = compressor->pieces[i];
        if (!piece)
            continue;
        workers_wait(compressor->workers, &piece->job);
        ZSTD_freeCCtx(piece->zstd);
        free(piece);
    }
    free(compressor);
}

static int write_gzip_header(const struct compressor *compressor)
{
    static const unsigned char undated_from_unix[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    return descriptor_write(compressor->descriptor, undated_from_unix, sizeof undated_from_unix);
}

static int write_gzip_trailer(const struct compressor *compressor)
{
    uint64_t both = compressor->size << 32 | compressor->checksum;
    unsigned char trailer[sizeof both];
    for (size_t i = 0; i < sizeof trailer; i++)
        trailer[i] = (unsigned char)(both >> 8 * i);
    return descriptor_write(compressor->descriptor, trailer, sizeof trailer);
}

/* Writes a piece that was submitted, leaving it empty. */
static int retire(struct compressor *compressor, struct piece *piece)
{
    if (!piece || !piece->busy)
        return 0;
    workers_wait(compressor->workers, &piece->job);
    if (piece->packed_size == 0) {
        errno = ENOMEM;
        return -1;
    }
    if (compressor->compression == COMPRESSION_GZIP) {
        if (!compressor->started && write_gzip_header(compressor))
            return -1;
        compressor->checksum = crc32_combine(compressor->checksum, piece->checksum, (z_off_t)piece->size);
    }
    compressor->started = true;
    compressor->size += piece->size;
    piece->busy = false;
    piece->size = 0;
    return descriptor_write(compressor->descriptor, piece->packed, piece->packed_size);
}

static struct piece *piece_to_fill(struct compressor *compressor)
{
    struct piece **slot = &compressor->pieces[compressor->current];
    if (!*slot)
        *slot = calloc(1, sizeof **slot);
    return retire(compressor, *slot) ? NULL : *slot;
}

static void submit(struct compressor *compressor, struct piece *piece, bool last)
{
    piece->busy = true;
    piece->last = last;
    piece->job.run = compressor->compression == COMPRESSION_GZIP ? pack_gzip : pack_zstd;
    workers_submit(compressor->workers, &piece->job);
    compressor->current = (compressor->current + 1) % compressor->count;
}

int compressor_write(struct compressor *compressor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        struct piece *piece = piece_to_fill(compressor);
        if (!piece)
            return -1;
        size_t count = size - done < PIECE_SIZE - piece->size ? size - done : PIECE_SIZE - piece->size;
        memcpy(piece->bytes + piece->size, (const char *)bytes + done, count);
        piece->size += count;
        done += count;
        if (piece->size == PIECE_SIZE)
            submit(compressor, piece, false);
    }
    return 0;
}

int compressor_finish(struct compressor *compressor)
{
    struct piece *piece = piece_to_fill(compressor);
    if (!piece)
        return -1;
    submit(compressor, piece, true);
    for (size_t i = 0; i < compressor->count; i++)
        if (retire(compressor, compressor->pieces[(compressor->current + i) % compressor->count]))
            return -1;
    return compressor->compression == COMPRESSION_GZIP ? write_gzip_trailer(compressor) : 0;
}
