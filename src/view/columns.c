#include "view/columns.h"

#include <stdlib.h>

#include "base/bits.h"

/* A block's columns should fit a cache, and not all fall on the same sets of it. */
enum { BLOCK_BURSTS = 16384 + 72, HEAD_SIZE = 8, ALIGNMENT = 8 };
enum { FLAG_IN_WINDOW = 1, FLAG_MASKED = 2, FLAG_FLOPS = 4, FLAG_ACCESSES = 8 };

struct encoder {
    double values[COLUMN_LIMIT * BLOCK_BURSTS];
    const struct analysis *analysis;
    size_t columns, count;
    struct buffer block;
    block_sink *sink;
    void *context;
};

unsigned counted_flags(unsigned measured)
{
    return (measured & PLAN_FLOPS ? FLAG_FLOPS : 0) | (measured & PLAN_ACCESSES ? FLAG_ACCESSES : 0);
}

uint64_t region_key(uint32_t region, bool waiting)
{
    return 2 * (uint64_t)region + waiting;
}

struct parts parts_of(const struct analysis *analysis, const struct work *work,
                      const struct kernel_work *kernel)
{
    if (analysis->device)
        return (struct parts){kernel->counts + ARITHMETIC_FP64, QUANTITY_COUNT - ARITHMETIC_FP64};
    return (struct parts){work->isa_flops, ISA_COUNT};
}

static bool is_constant(const double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (values[i] != values[0])
            return false;
    }
    return true;
}

static enum form choose_form(const double *values, size_t count)
{
    if (is_constant(values, count))
        return FORM_CONSTANT;
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(values[i] >= 0 && values[i] <= UINT32_MAX) || (uint32_t)values[i] != values[i])
            return FORM_DOUBLE;
        bits |= (uint32_t)values[i];
    }
    if (bits > UINT16_MAX)
        return FORM_32;
    return bits > UINT8_MAX ? FORM_16 : FORM_8;
}

static void append_padding(struct buffer *out, size_t size)
{
    static const char zeros[ALIGNMENT];
    buffer_append(out, zeros, (ALIGNMENT - size % ALIGNMENT) % ALIGNMENT);
}

static void append_column(struct buffer *out, enum form form, const double *values, size_t count)
{
    size_t width = form >= FORM_DOUBLE ? sizeof(double) : (size_t)1 << form;
    size_t stored = form == FORM_CONSTANT ? 1 : count;
    /* Each store is a whole word, whose excess the next one covers. */
    char *next = buffer_room(out, stored * width + sizeof(uint64_t));
    if (!next)
        return;
    for (size_t i = 0; i < stored; i++, next += width) {
        uint64_t word;
        if (form >= FORM_DOUBLE)
            memcpy(&word, &values[i], sizeof word);
        else
            word = (uint32_t)values[i];
        store_little(next, word, sizeof word);
    }
    out->length += stored * width;
    append_padding(out, stored * width);
}

void encode_block(struct buffer *out, const double *values, size_t columns, size_t stride, size_t count)
{
    size_t first = out->length;
    unsigned char head[HEAD_SIZE + COLUMN_LIMIT] = {0};
    unsigned char *forms = head + HEAD_SIZE;
    for (size_t column = 0; column < columns; column++)
        forms[column] = (unsigned char)choose_form(values + column * stride, count);
    buffer_append(out, head, HEAD_SIZE + columns);
    append_padding(out, HEAD_SIZE + columns);
    for (size_t column = 0; column < columns; column++)
        append_column(out, (enum form)forms[column], values + column * stride, count);
    if (!out->failed)
        store_little(out->bytes + first, (uint64_t)count << 32 | (out->length - first), HEAD_SIZE);
}

static int flush_block(struct encoder *encoder, struct error *error)
{
    if (encoder->count == 0)
        return 0;
    encoder->block.length = 0;
    encode_block(&encoder->block, encoder->values, encoder->columns, BLOCK_BURSTS, encoder->count);
    encoder->count = 0;
    if (encoder->block.failed)
        return fail_memory(error);
    return encoder->sink(encoder->context, buffer_text(&encoder->block), error);
}

static int add_burst(void *context, const struct burst *burst, struct error *error)
{
    struct encoder *encoder = context;
    bool has_share = burst->measured & PLAN_LOAD_SHARE;
    double row[COLUMN_PARTS] = {
        [COLUMN_START] = (double)burst->start,
        [COLUMN_DURATION] = (double)burst->duration,
        [COLUMN_FLOPS] = burst->work.flops,
        [COLUMN_BYTES] = burst->work.bytes,
        [COLUMN_LOADS] = has_share ? burst->work.loads : 0,
        [COLUMN_STORES] = has_share ? burst->work.stores : 0,
        [COLUMN_VALUE] = burst->window_value,
        [COLUMN_THREAD] = burst->row,
        [COLUMN_STATE] = burst->state,
        [COLUMN_LABEL] = burst->window_label,
        [COLUMN_REGION] = (double)region_key(burst->region, burst->flags & BURST_WAITING),
        [COLUMN_FLAGS] = (burst->flags & BURST_IN_WINDOW ? FLAG_IN_WINDOW : 0) |
                         (burst->flags & BURST_MASKED ? FLAG_MASKED : 0) | counted_flags(burst->measured),
    };
    struct parts parts = parts_of(encoder->analysis, &burst->work, &burst->kernel);
    for (size_t column = 0; column < COLUMN_PARTS; column++)
        encoder->values[column * BLOCK_BURSTS + encoder->count] = row[column];
    for (size_t part = 0; part < parts.count; part++)
        encoder->values[(COLUMN_PARTS + part) * BLOCK_BURSTS + encoder->count] = parts.values[part];
    encoder->columns = COLUMN_PARTS + parts.count;
    return ++encoder->count == BLOCK_BURSTS ? flush_block(encoder, error) : 0;
}

int encode_bursts(const struct analysis *analysis, block_sink *sink, void *context, struct error *error)
{
    struct encoder *encoder = calloc(1, sizeof *encoder);
    if (!encoder)
        return fail_memory(error);
    encoder->analysis = analysis;
    encoder->sink = sink;
    encoder->context = context;
    int status = analysis_walk(analysis, add_burst, encoder, error) || flush_block(encoder, error) ? -1 : 0;
    buffer_release(&encoder->block);
    free(encoder);
    return status;
}
