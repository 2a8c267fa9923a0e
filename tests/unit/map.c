#include "base/map.h"

#include "tests/unit/harness.h"

enum { SIDE = 24 };

static void an_empty_map_has_nothing(void)
{
    struct map map = {0};
    size_t cursor = 0;
    CU_ASSERT_PTR_NULL(map_find(&map, 0, 0));
    CU_ASSERT_FALSE(map_remove(&map, 0, 0));
    CU_ASSERT_PTR_NULL(map_next(&map, &cursor, NULL, NULL));
    map_release(&map);
}

static void check_content(const struct map *map, uint64_t expected[SIDE][SIDE], size_t count)
{
    size_t cursor = 0;
    size_t visited = 0;
    uint64_t key;
    uint64_t subkey;
    for (const uint64_t *value; (value = map_next(map, &cursor, &key, &subkey)); visited++)
        CHECK_INTEGER(*value, expected[key >> 58][subkey]);
    CHECK_INTEGER(visited, count);
    CHECK_INTEGER(map->count, count);
}

static void a_map_agrees_with_an_array(void)
{
    struct map map = {0};
    uint64_t expected[SIDE][SIDE] = {{0}};
    size_t count = 0;
    uint64_t seed = 1;
    for (uint64_t round = 1; round <= 50000; round++) {
        uint64_t row = test_random(&seed) % SIDE;
        uint64_t subkey = test_random(&seed) % SIDE;
        uint64_t *known = &expected[row][subkey];
        const uint64_t *found = map_find(&map, row << 58, subkey);
        REQUIRE(found ? *found == *known : *known == 0);
        count -= *known != 0;
        if (test_random(&seed) % 2) {
            REQUIRE(map_remove(&map, row << 58, subkey) == (*known != 0));
            *known = 0;
        } else {
            uint64_t *value = map_insert(&map, row << 58, subkey);
            REQUIRE(value && *value == *known);
            *value = *known = round;
            count++;
        }
    }
    check_content(&map, expected, count);
    map_release(&map);
}

/* Ids, addresses and times all come in even strides. */
static void strided_keys_do_not_crowd(void)
{
    for (unsigned shift = 0; shift <= 48; shift += 4) {
        for (int side = 0; side < 2; side++) {
            struct map map = {0};
            size_t moves = 0;
            for (uint64_t i = 0; i < 4096; i++) {
                uint64_t key = side ? i << shift : 7;
                uint64_t subkey = side ? 7 : i << shift;
                REQUIRE(map_insert(&map, key, subkey));
                size_t place = (size_t)(map_probe(&map, key, subkey) - map.slots);
                moves += (place - (size_t)hash_mix(key, subkey)) & (map.capacity - 1);
            }
            CU_ASSERT(moves < 3 * map.count);
            map_release(&map);
        }
    }
}

int main(void)
{
    static const struct test tests[] = {
        TEST(an_empty_map_has_nothing),
        TEST(a_map_agrees_with_an_array),
        TEST(strided_keys_do_not_crowd),
    };
    return RUN_SUITE(tests);
}
