/* Arenas, arrays and buffers. */
#include <stdalign.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "tests/unit/harness.h"

enum { PIECES = 300 };

static void arena_pieces_are_aligned_zeroed_and_apart(void)
{
    struct arena arena = {0};
    unsigned char *pieces[PIECES];
    size_t sizes[PIECES];
    uint64_t seed = 1;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < PIECES; i++) {
            sizes[i] = 1 + test_random(&seed) % (i % 100 ? 200 : 600000);
            pieces[i] = arena_allocate(&arena, sizes[i]);
            REQUIRE(pieces[i] && (uintptr_t)pieces[i] % alignof(max_align_t) == 0);
            CHECK_INTEGER(pieces[i][0] | pieces[i][sizes[i] - 1], 0);
            memset(pieces[i], (int)(i % 255 + 1), sizes[i]);
            CHECK_STRING(arena_printf(&arena, "%s-%d", "odd", 7), "odd-7");
        }
        for (size_t i = 0; i < PIECES; i++)
            CU_ASSERT(pieces[i][0] == i % 255 + 1 && pieces[i][sizes[i] - 1] == i % 255 + 1);
        arena_reset(&arena);
    }
    CHECK_STRING(arena_copy(&arena, (struct text){"abc", 2}), "ab");
    CU_ASSERT_PTR_NULL(arena_allocate(&arena, SIZE_MAX));
    arena_release(&arena);
}

static void arrays_keep_their_items_and_zero_the_rest(void)
{
    size_t *items = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < 1000; i++) {
        REQUIRE(array_grow((void *)&items, &capacity, i + 1, sizeof *items) == 0);
        CHECK_INTEGER(items[i], 0);
        items[i] = i;
    }
    CHECK_INTEGER(ARRAY_RESERVE(items, capacity, SIZE_MAX / 2), -1);
    CHECK_INTEGER(items[999], 999);
    free(items);
}

static void buffers_format_across_every_growth(void)
{
    struct buffer buffer = {0};
    CHECK_STRING(buffer_string(&buffer), "");
    for (int i = 0; i < 1000; i++) {
        buffer_printf(&buffer, "%03d", i);
        CHECK_INTEGER(strtol(buffer_string(&buffer) + buffer.length - 3, NULL, 10), i);
    }
    CHECK_INTEGER(buffer.length, 3000);
    buffer_release(&buffer);
}

static void a_failed_buffer_takes_nothing_more(void)
{
    struct buffer buffer = {0};
    buffer_append_string(&buffer, "kept");
    CU_ASSERT_PTR_NULL(buffer_grow(&buffer, SIZE_MAX));
    buffer_append_string(&buffer, "x");
    buffer_printf(&buffer, "%d", 1);
    CU_ASSERT(buffer.failed && buffer.length == 4);
    CHECK_STRING(buffer_string(&buffer), "");
    buffer_release(&buffer);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(arena_pieces_are_aligned_zeroed_and_apart),
        TEST(arrays_keep_their_items_and_zero_the_rest),
        TEST(buffers_format_across_every_growth),
        TEST(a_failed_buffer_takes_nothing_more),
    };
    return RUN_SUITE(tests);
}
