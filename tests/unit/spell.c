#include "model/spell.h"

#include "tests/unit/sketch.h"

static bool is_spelled(const struct sketch *sketch, struct field field, const char *expected)
{
    struct spelling spelling;
    spell_field(&spelling, sketch->definitions, NULL, &field);
    return text_is(spelling.text, expected);
}

static void numbers_follow_their_channel(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    uint32_t plain = sketch_channel(&sketch, "plain", CHANNEL_EVENT);
    struct channel scaled = blank_channel;
    scaled.flags = CHANNEL_VERBATIM;
    scaled.precision = 2;
    uint32_t hundredths = define_channel(sketch.definitions, 0, &scaled, &sketch.error);
    uint32_t label = sketch_value(&sketch, plain, "label");

    CU_ASSERT(is_spelled(&sketch, (struct field){.number = -15, .exponent = -1, .channel = plain}, "-1.5"));
    CU_ASSERT(is_spelled(&sketch, (struct field){.number = 314, .channel = hundredths}, "3.14"));
    CU_ASSERT(is_spelled(&sketch, (struct field){.number = -1, .channel = plain, .type = FIELD_UNSIGNED},
                         "18446744073709551615"));
    CU_ASSERT(
        is_spelled(&sketch, (struct field){.number = label, .channel = plain, .type = FIELD_VALUE}, "label"));
    sketch_release(&sketch);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(numbers_follow_their_channel),
    };
    return RUN_SUITE(tests);
}
