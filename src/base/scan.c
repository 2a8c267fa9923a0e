#include "base/scan.h"

#if defined(__GNUC__) && defined(__x86_64__)
#define SCANS_WITH_AVX2
#include <immintrin.h>
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define SCANS_WITH_NEON
#include <arm_neon.h>
#endif

typedef void block_scanner(const struct byte_sets *sets, const char *text, size_t blocks, char *first,
                           char *second);

void byte_sets_add(struct byte_sets *sets, char byte, bool to_first, bool to_second)
{
    uint8_t bit = (uint8_t)(1U << sets->count++);
    sets->low[(unsigned char)byte % 16] |= bit;
    sets->high[(unsigned char)byte / 16] |= bit;
    sets->members[0] |= to_first ? bit : 0;
    sets->members[1] |= to_second ? bit : 0;
}

/* A bit for each byte of `word` that is not zero. */
static char gather_marks(uint64_t word)
{
    uint64_t tops = (((word & IN_EVERY_BYTE(0x7f)) + IN_EVERY_BYTE(0x7f)) | word) & IN_EVERY_BYTE(0x80);
    return (char)((tops >> 7) * UINT64_C(0x0102040810204080) >> 56);
}

static void scan_with_words(const struct byte_sets *sets, const char *text, size_t blocks, char *first,
                            char *second)
{
    uint8_t bits[256];
    for (size_t byte = 0; byte < sizeof bits; byte++)
        bits[byte] = sets->low[byte % 16] & sets->high[byte / 16];
    for (size_t i = 0; i < blocks * (SCAN_BLOCK / 8); i++, text += 8) {
        uint64_t word = 0;
        for (size_t at = 8; at-- > 0;)
            word = word << 8 | bits[(unsigned char)text[at]];
        first[i] = gather_marks(word & IN_EVERY_BYTE(sets->members[0]));
        second[i] = gather_marks(word & IN_EVERY_BYTE(sets->members[1]));
    }
}

#ifdef SCANS_WITH_AVX2
__attribute__((target("avx2"))) static void scan_with_avx2(const struct byte_sets *sets, const char *text,
                                                           size_t blocks, char *first, char *second)
{
    const __m256i low = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)sets->low));
    const __m256i high = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)sets->high));
    const __m256i in_first = _mm256_set1_epi8((char)sets->members[0]);
    const __m256i in_second = _mm256_set1_epi8((char)sets->members[1]);
    const __m256i half = _mm256_set1_epi8(15), none = _mm256_setzero_si256();
    for (size_t i = 0; i < 2 * blocks; i++) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)text + i);
        __m256i bits =
            _mm256_and_si256(_mm256_shuffle_epi8(low, _mm256_and_si256(bytes, half)),
                             _mm256_shuffle_epi8(high, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), half)));
        int not_first = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(bits, in_first), none));
        int not_second = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(bits, in_second), none));
        store_little(first + 4 * i, ~(uint32_t)not_first, 4);
        store_little(second + 4 * i, ~(uint32_t)not_second, 4);
    }
}
#endif

#ifdef SCANS_WITH_NEON
/* NEON cannot gather a bit from each byte, so the bytes are weighed and added in pairs. */
static void store_marks(char *out, const uint8x16_t bits[4], uint8_t members)
{
    static const uint8_t weights[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t parts[4];
    for (size_t i = 0; i < 4; i++)
        parts[i] = vandq_u8(vtstq_u8(bits[i], vdupq_n_u8(members)), vld1q_u8(weights));
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    vst1_u8((uint8_t *)out, vget_low_u8(vpaddq_u8(sums, sums)));
}

static void scan_with_neon(const struct byte_sets *sets, const char *text, size_t blocks, char *first,
                           char *second)
{
    const uint8x16_t low = vld1q_u8(sets->low), high = vld1q_u8(sets->high);
    for (size_t block = 0; block < blocks; block++) {
        uint8x16_t bits[4];
        for (size_t i = 0; i < 4; i++, text += 16) {
            uint8x16_t bytes = vld1q_u8((const uint8_t *)text);
            bits[i] = vandq_u8(vqtbl1q_u8(low, vandq_u8(bytes, vdupq_n_u8(15))),
                               vqtbl1q_u8(high, vshrq_n_u8(bytes, 4)));
        }
        store_marks(first + 8 * block, bits, sets->members[0]);
        store_marks(second + 8 * block, bits, sets->members[1]);
    }
}
#endif

static void set_marks_from(char *marks, size_t length)
{
    marks[length / 8] = (char)((unsigned char)marks[length / 8] | 0xffU << length % 8);
    memset(marks + length / 8 + 1, 0xff, scan_size(length) - length / 8 - 1);
}

static void scan_with(block_scanner *scan, const struct byte_sets *sets, const char *text, size_t length,
                      char *first, char *second)
{
    size_t whole = length - length % SCAN_BLOCK;
    char last[SCAN_BLOCK] = {0};
    memcpy(last, text + whole, length - whole);
    scan(sets, text, whole / SCAN_BLOCK, first, second);
    scan(sets, last, 1, first + whole / 8, second + whole / 8);
    set_marks_from(first, length);
    set_marks_from(second, length);
}

void scan_bytes(const struct byte_sets *sets, const char *text, size_t length, char *first, char *second)
{
#if defined(SCANS_WITH_AVX2)
    block_scanner *scan = __builtin_cpu_supports("avx2") ? scan_with_avx2 : scan_with_words;
#elif defined(SCANS_WITH_NEON)
    block_scanner *scan = scan_with_neon;
#else
    block_scanner *scan = scan_with_words;
#endif
    scan_with(scan, sets, text, length, first, second);
}

void scan_bytes_portably(const struct byte_sets *sets, const char *text, size_t length, char *first,
                         char *second)
{
    scan_with(scan_with_words, sets, text, length, first, second);
}
