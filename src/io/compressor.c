#include "io/compressor.h"

#include <errno.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/bits.h"
#include "base/job_queue.h"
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
    bool last;
    size_t size, packed_size; /* the latter is 0 after a failure */
    uLong checksum;
    char bytes[PIECE_SIZE];
    char packed[PACKED_ROOM];
};

struct compressor {
    enum compression compression;
    int descriptor;
    bool started;
    uLong checksum;
    uint64_t size;
    struct job_queue pieces;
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

static void pack_zstd(struct job *job)
{
    struct piece *piece = (struct piece *)job;
    if (!piece->zstd)
        piece->zstd = ZSTD_createCCtx();
    piece->packed_size = 0;
    if (!piece->zstd)
        return;
#if ZSTD_VERSION_NUMBER >= 10400
    (void)ZSTD_CCtx_setParameter(piece->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    (void)ZSTD_CCtx_setParameter(piece->zstd, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(piece->zstd, piece->packed, PACKED_ROOM, piece->bytes, piece->size);
#else
    size_t size =
        ZSTD_compressCCtx(piece->zstd, piece->packed, PACKED_ROOM, piece->bytes, piece->size, ZSTD_LEVEL);
#endif
    piece->packed_size = ZSTD_isError(size) ? 0 : size;
}

struct compressor *compressor_create(enum compression compression, int descriptor, const struct run *run)
{
    size_t count = run->workers ? (size_t)run->threads + 1 : 1;
    size_t affordable = run_share(run, SHARE_COMPRESSING) / PIECE_MEMORY;
    if (count > affordable)
        count = affordable > 0 ? affordable : 1;
    struct compressor *compressor = calloc(1, sizeof *compressor);
    if (!compressor || job_queue_init(&compressor->pieces, run->workers, count, sizeof(struct piece))) {
        free(compressor);
        return NULL;
    }
    compressor->compression = compression;
    compressor->descriptor = descriptor;
    return compressor;
}

static void release_piece(struct job *job)
{
    ZSTD_freeCCtx(((struct piece *)job)->zstd);
}

void compressor_destroy(struct compressor *compressor)
{
    if (compressor)
        job_queue_release(&compressor->pieces, release_piece);
    free(compressor);
}

static int write_oldest_piece(struct compressor *compressor)
{
    static const unsigned char undated_gzip_header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    struct piece *piece = job_queue_collect(&compressor->pieces);
    size_t size = piece->size;
    piece->size = 0;
    if (piece->packed_size == 0) {
        errno = ENOMEM;
        return -1;
    }
    if (compressor->compression == COMPRESSION_GZIP) {
        if (!compressor->started &&
            descriptor_write(compressor->descriptor, undated_gzip_header, sizeof undated_gzip_header))
            return -1;
        compressor->checksum = crc32_combine(compressor->checksum, piece->checksum, (z_off_t)size);
    }
    compressor->started = true;
    compressor->size += size;
    return descriptor_write(compressor->descriptor, piece->packed, piece->packed_size);
}

/* Leaves a piece vacant. */
static int submit_piece(struct compressor *compressor, bool last)
{
    struct piece *piece = job_queue_vacant(&compressor->pieces);
    piece->last = last;
    job_queue_submit(&compressor->pieces,
                     compressor->compression == COMPRESSION_GZIP ? pack_gzip : pack_zstd);
    return job_queue_is_full(&compressor->pieces) ? write_oldest_piece(compressor) : 0;
}

int compressor_write(struct compressor *compressor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        struct piece *piece = job_queue_vacant(&compressor->pieces);
        size_t count = size - done < PIECE_SIZE - piece->size ? size - done : PIECE_SIZE - piece->size;
        memcpy(piece->bytes + piece->size, (const char *)bytes + done, count);
        piece->size += count;
        done += count;
        if (piece->size == PIECE_SIZE && submit_piece(compressor, false))
            return -1;
    }
    return 0;
}

int compressor_finish(struct compressor *compressor)
{
    if (submit_piece(compressor, true))
        return -1;
    while (compressor->pieces.count > 0)
        if (write_oldest_piece(compressor))
            return -1;
    if (compressor->compression != COMPRESSION_GZIP)
        return 0;
    char trailer[8];
    store_little(trailer, compressor->size << 32 | compressor->checksum, sizeof trailer);
    return descriptor_write(compressor->descriptor, trailer, sizeof trailer);
}
