#include "io/decompressor.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    GZIP_WINDOW_BITS = 32 + MAX_WBITS, /* with the header of gzip or of zlib */
    SMALLEST_WINDOW_LOG = 23,          /* what zstd -19 needs */
    LARGEST_WINDOW_LOG = 31,
    STEP_LIMIT = 1 << 30, /* zlib counts in 32 bits */
};

struct decompressor {
    ZSTD_DStream *zstd; /* NULL for gzip */
    z_stream gzip;
    int window_log;
    bool whole;
};

static bool is_skippable_frame(struct text start)
{
    return start.length >= 4 && (start.bytes[0] & 0xf0) == 0x50 &&
           memcmp(start.bytes + 1, "\x2a\x4d\x18", 3) == 0;
}

int compression_detect(struct text start, enum compression *compression, struct error *error)
{
    *compression = COMPRESSION_NONE;
    if (text_starts_with(start, text_of("\x1f\x8b\x08")))
        *compression = COMPRESSION_GZIP;
    else if (text_starts_with(start, text_of("\x28\xb5\x2f\xfd")) || is_skippable_frame(start))
        *compression = COMPRESSION_ZSTD;
    const char *unpacker = NULL;
    if (text_starts_with(start, text_of("\xfd\x37zXZ")))
        unpacker = "xz";
    else if (text_starts_with(start, text_of("\x04\x22\x4d\x18")))
        unpacker = "lz4";
    else if (text_starts_with(start, text_of("BZh")) && start.length >= 10 &&
             memcmp(start.bytes + 4, "1AY&SY", 6) == 0)
        unpacker = "bzip2";
    if (unpacker)
        return fail(error, "only gzip and zstd are read directly; pipe it through `%s -dc`", unpacker);
    return 0;
}

static bool start_zstd(struct decompressor *decompressor, size_t memory)
{
    decompressor->window_log = SMALLEST_WINDOW_LOG;
    while (decompressor->window_log < LARGEST_WINDOW_LOG && memory >> (decompressor->window_log + 2))
        decompressor->window_log++;
    decompressor->zstd = ZSTD_createDStream();
    if (!decompressor->zstd)
        return false;
#if ZSTD_VERSION_NUMBER >= 10400
    (void)ZSTD_DCtx_setParameter(decompressor->zstd, ZSTD_d_windowLogMax, decompressor->window_log);
#endif
    (void)ZSTD_initDStream(decompressor->zstd);
    return true;
}

struct decompressor *decompressor_create(enum compression compression, size_t memory, struct error *error)
{
    struct decompressor *decompressor = calloc(1, sizeof *decompressor);
    if (decompressor &&
        (compression == COMPRESSION_ZSTD ? start_zstd(decompressor, memory)
                                         : inflateInit2(&decompressor->gzip, GZIP_WINDOW_BITS) == Z_OK))
        return decompressor;
    free(decompressor);
    fail_memory(error);
    return NULL;
}

void decompressor_destroy(struct decompressor *decompressor)
{
    if (!decompressor)
        return;
    if (decompressor->zstd)
        ZSTD_freeDStream(decompressor->zstd);
    else
        inflateEnd(&decompressor->gzip);
    free(decompressor);
}

static void consume_packed(struct text *packed, size_t size)
{
    packed->bytes += size;
    packed->length -= size;
}

static ssize_t step_zstd(struct decompressor *decompressor, struct text *packed, void *bytes, size_t size,
                         struct error *error)
{
    ZSTD_inBuffer in = {packed->bytes, packed->length, 0};
    ZSTD_outBuffer out = {bytes, size, 0};
    size_t result = ZSTD_decompressStream(decompressor->zstd, &out, &in);
    consume_packed(packed, in.pos);
    if (ZSTD_isError(result)) {
        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
            return fail_memory(error);
        if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
            return fail(error,
                        "the zstd window is above the limit of %d MB; raise --memory to twice the window",
                        1 << (decompressor->window_log - 20));
        return fail(error, "damaged zstd data (%s)", ZSTD_getErrorName(result));
    }
    decompressor->whole = result == 0;
    return (ssize_t)out.pos;
}

static ssize_t step_gzip(struct decompressor *decompressor, struct text *packed, void *bytes, size_t size,
                         struct error *error)
{
    /* Tapes and some copies pad with zeros, which gzip itself ignores. */
    if (decompressor->whole && packed->bytes[0] == 0) {
        consume_packed(packed, 1);
        return 0;
    }
    z_stream *gzip = &decompressor->gzip;
    gzip->next_in = (const Bytef *)packed->bytes;
    gzip->avail_in = (uInt)packed->length;
    gzip->next_out = bytes;
    gzip->avail_out = (uInt)size;
    int result = inflate(gzip, Z_NO_FLUSH);
    consume_packed(packed, packed->length - gzip->avail_in);
    ssize_t made = (ssize_t)(size - gzip->avail_out);
    decompressor->whole = result == Z_STREAM_END;
    if (decompressor->whole)
        result = inflateReset(gzip);
    /* What precedes damage is handed over; zlib then fails again at the next step. */
    if (result == Z_OK || result == Z_BUF_ERROR || made > 0)
        return made;
    if (result == Z_MEM_ERROR)
        return fail_memory(error);
    return fail(error, "damaged gzip data (%s)", gzip->msg ? gzip->msg : zError(result));
}

ssize_t decompressor_step(struct decompressor *decompressor, struct text *packed, void *bytes, size_t size,
                          struct error *error)
{
    size = size < STEP_LIMIT ? size : STEP_LIMIT;
    while (packed->length > 0 || !decompressor->whole) {
        ssize_t made = (decompressor->zstd ? step_zstd : step_gzip)(decompressor, packed, bytes, size, error);
        if (made != 0 || packed->length == 0)
            return made;
    }
    return 0;
}

bool decompressor_is_whole(const struct decompressor *decompressor)
{
    return decompressor->whole;
}
