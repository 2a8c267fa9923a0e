#include "spill/pack.h"

enum {
    CODE_BITS = 3,
    LINK_MARK = 1 << CODE_BITS,
    LINK_CODES_SIZE = 6,
    /* A field starts with two bytes: its number's code, then its channel if that is all it needs. */
    FIELD_HEAD_SIZE = 2,
    FIELD_CHANNEL_LIMIT = 1 << (8 * FIELD_HEAD_SIZE - CODE_BITS),
    FIELD_COUNT_BITS = 16,
};

static struct id_pair id_pair_for(uint32_t low, uint32_t high)
{
    unsigned shift = bit_width(low);
    unsigned size = (shift + (high ? bit_width(high) : 0) + 7) / 8;
    return (struct id_pair){UINT64_MAX >> (64 - 8 * size), (uint8_t)shift, (uint8_t)size};
}

struct packing packing_for(const struct event *widest)
{
    return (struct packing){id_pair_for(widest->container, widest->cpu),
                            id_pair_for(widest->channel, widest->value)};
}

/* Small negative numbers become small too. */
static ALWAYS_INLINE uint64_t fold(uint64_t number)
{
    return number << 1 ^ (0 - (number >> 63));
}

static ALWAYS_INLINE uint64_t unfold(uint64_t number)
{
    return number >> 1 ^ (0 - (number & 1));
}

static ALWAYS_INLINE char *pack_lone_number(char *out, uint64_t number)
{
    char *code = out++;
    *code = (char)pack_number(&out, number);
    return out;
}

static ALWAYS_INLINE uint64_t unpack_lone_number(const char **in)
{
    unsigned code = (unsigned char)*(*in)++;
    return unpack_number(in, code);
}

/* The numbers of a link share one word, with a mark and a code for each. Most are always zero in a
 * given trace, so they take no mark and no bytes, and the branch is predicted. */
struct coder {
    uint64_t codes;
    unsigned shift;
};

static ALWAYS_INLINE void coder_put(struct coder *coder, char **out, uint64_t number)
{
    if (number)
        coder->codes |= (uint64_t)(LINK_MARK | pack_number(out, number)) << coder->shift;
    coder->shift += CODE_BITS + 1;
}

static ALWAYS_INLINE uint64_t coder_take(struct coder *coder, const char **in)
{
    uint64_t code = coder->codes >> coder->shift;
    coder->shift += CODE_BITS + 1;
    return code & LINK_MARK ? unpack_number(in, code & CODE_MASK) : 0;
}

/* A message's arrival lies where a half has its key. */
static uint64_t key_base(const struct event *event)
{
    return event->kind == EVENT_MESSAGE ? (uint64_t)event->time : 0;
}

static char *pack_link(char *out, const struct event *event)
{
    const struct link *link = event_link(event);
    uint64_t base = key_base(event);
    struct coder coder = {0};
    char *codes = out;
    out += LINK_CODES_SIZE;
    coder_put(&coder, &out, fold((uint64_t)link->physical - (uint64_t)event->time));
    coder_put(&coder, &out, (uint64_t)link->size);
    coder_put(&coder, &out, (uint64_t)link->tag);
    coder_put(&coder, &out, link->peer | (uint64_t)link->peer_cpu << 32);
    coder_put(&coder, &out, link->communicator);
    coder_put(&coder, &out, link->owner);
    coder_put(&coder, &out, fold(link->key[0] - base));
    coder_put(&coder, &out, fold(link->key[1] - base));
    coder_put(&coder, &out, link->posting);
    coder_put(&coder, &out, link->request);
    coder_put(&coder, &out, link->peer_request);
    store_little(codes, coder.codes, LINK_CODES_SIZE);
    return out;
}

static const char *unpack_link(const char *in, struct event *event)
{
    struct link *link = event_link(event);
    uint64_t base = key_base(event);
    struct coder coder = {.codes = load_little(in, 8)};
    in += LINK_CODES_SIZE;
    link->physical = (int64_t)(unfold(coder_take(&coder, &in)) + (uint64_t)event->time);
    link->size = (int64_t)coder_take(&coder, &in);
    link->tag = (int64_t)coder_take(&coder, &in);
    uint64_t peer = coder_take(&coder, &in);
    link->peer = (uint32_t)peer;
    link->peer_cpu = (uint32_t)(peer >> 32);
    link->communicator = (uint32_t)coder_take(&coder, &in);
    link->owner = (uint32_t)coder_take(&coder, &in);
    link->key[0] = unfold(coder_take(&coder, &in)) + base;
    link->key[1] = unfold(coder_take(&coder, &in)) + base;
    link->posting = coder_take(&coder, &in);
    link->request = coder_take(&coder, &in);
    link->peer_request = coder_take(&coder, &in);
    return in;
}

static ALWAYS_INLINE char *pack_field(char *out, struct field field)
{
    bool is_plain = field.channel < FIELD_CHANNEL_LIMIT && !field.exponent && field.type == FIELD_NUMBER;
    uint32_t channel = is_plain ? field.channel : 0;
    char *head = out;
    out += FIELD_HEAD_SIZE;
    store_little(head, pack_number(&out, fold((uint64_t)field.number)) | channel << CODE_BITS,
                 FIELD_HEAD_SIZE);
    if (LIKELY(channel))
        return out;
    store_little(out, field.channel | (uint32_t)field.type << 24, 4);
    store_little(out + 4, (uint16_t)field.exponent, 2);
    return out + 6;
}

static ALWAYS_INLINE const char *unpack_field(const char *in, struct field *field)
{
    unsigned head = (unsigned)load_little(in, FIELD_HEAD_SIZE);
    in += FIELD_HEAD_SIZE;
    int64_t number = (int64_t)unfold(unpack_number(&in, head & CODE_MASK));
    *field = (struct field){.number = number, .channel = head >> CODE_BITS, .type = FIELD_NUMBER};
    if (LIKELY(field->channel))
        return in;
    field->channel = (uint32_t)load_little(in, 3);
    field->type = (uint16_t)load_little(in + 3, 1);
    field->exponent = (int16_t)load_little(in + 4, 2);
    return in + 6;
}

static char *pack_fields(char *out, const struct event *event)
{
    const struct field *fields = event_fields(event);
    size_t count = event->field_count;
    const char *text = (const char *)(fields + count);
    size_t text_size = (size_t)((const char *)event + event->size - text);
    out = pack_lone_number(out, count | (uint64_t)text_size << FIELD_COUNT_BITS);
    for (size_t i = 0; i < count; i++)
        out = pack_field(out, fields[i]);
    if (text_size)
        memcpy(out, text, text_size);
    return out + text_size;
}

static const char *unpack_fields(const char *in, struct event *event)
{
    uint64_t sizes = unpack_lone_number(&in);
    size_t count = (uint16_t)sizes;
    size_t text_size = (size_t)(sizes >> FIELD_COUNT_BITS);
    struct field *fields = event_fields(event);
    event->field_count = (uint16_t)count;
    event->size += (uint32_t)(count * sizeof *fields + text_size);
    for (size_t i = 0; i < count; i++)
        in = unpack_field(in, &fields[i]);
    if (text_size)
        memcpy(fields + count, in, text_size);
    return in + text_size;
}

/* An interval's end is kept as its length. */
static uint64_t number_base(const struct event *event)
{
    return event->kind == EVENT_INTERVAL ? (uint64_t)event->time : 0;
}

char *pack_details(char *out, const struct event *event)
{
    if (UNLIKELY(event->is_marked))
        *out++ = (char)event->kind;
    if (event_is_link(event)) {
        out = pack_link(out, event);
    } else {
        for (size_t i = 0; i < event_body_size(event->kind) / sizeof(uint64_t); i++) {
            uint64_t word;
            memcpy(&word, point_number(event) + i, sizeof word);
            out = pack_lone_number(out, fold(word - number_base(event)));
        }
    }
    return event->field_count ? pack_fields(out, event) : out;
}

const char *unpack_details(const char *in, struct event *event, bool has_fields)
{
    if (UNLIKELY(event->kind == HEAD_MARKED)) {
        event->kind = (uint8_t)*in++;
        event->is_marked = true;
    }
    event->size += (uint32_t)event_body_size(event->kind);
    if (event_is_link(event)) {
        in = unpack_link(in, event);
    } else {
        for (size_t i = 0; i < event_body_size(event->kind) / sizeof(uint64_t); i++) {
            uint64_t word = unfold(unpack_lone_number(&in)) + number_base(event);
            memcpy(point_number(event) + i, &word, sizeof word);
        }
    }
    return has_fields ? unpack_fields(in, event) : in;
}
