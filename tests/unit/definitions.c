#include "model/definitions.h"

#include "tests/unit/harness.h"

static struct error error;

static struct definitions *create(void)
{
    struct definitions *definitions = definitions_create(&error);
    REQUIRE(definitions);
    return definitions;
}

static void definitions_own_their_strings_and_members(void)
{
    struct definitions *definitions = create();
    char name[] = "rank";
    uint32_t members[] = {1, 0};
    struct container container = blank_container;
    container.name = name;
    struct communicator communicator = {.members = members, .member_count = 2};
    CHECK_INTEGER(define_container(definitions, 0, &container, &error), 1);
    CHECK_INTEGER(define_communicator(definitions, 0, &communicator, &error), 1);
    name[0] = 'x';
    members[0] = 9;
    /* From an item of the array that is about to move. */
    for (uint32_t id = 2; id < 100; id++)
        CHECK_INTEGER(define_container(definitions, 0, &definitions->containers[1], &error), id);
    CHECK_STRING(definitions->containers[99].name, "rank");
    CHECK_STRING(definitions->communicators[1].name, "");
    CHECK_INTEGER(definitions->communicators[1].members[0], 1);
    definitions_destroy(definitions);
}

static void only_real_amendments_are_changes(void)
{
    struct definitions *definitions = create();
    struct value value = blank_value;
    value.channel = define_channel(definitions, 0, &blank_channel, &error);
    value.label = "early";
    uint32_t id = define_value(definitions, 0, &value, &error);
    CHECK_INTEGER(define_value(definitions, id, &value, &error), id);
    CHECK_INTEGER(define_channel(definitions, value.channel, &blank_channel, &error), value.channel);
    CHECK_INTEGER(define_facts(definitions, &definitions->facts, &error), 0);
    CHECK_INTEGER(definitions->change_count, 2);

    value.label = "late";
    CHECK_INTEGER(define_value(definitions, id, &value, &error), id);
    REQUIRE(definitions->change_count == 3 && definitions->value_count == 1);
    CU_ASSERT(definitions->changes[2].kind == DEFINITION_VALUE && definitions->changes[2].id == id);
    CHECK_STRING(definitions->values[id].label, "late");
    definitions_destroy(definitions);
}

static void bad_references_are_refused(void)
{
    struct definitions *definitions = create();
    struct container container = blank_container;
    container.parent = 1;
    CHECK_INTEGER(define_container(definitions, 0, &container, &error), 0);
    CHECK_STRING(error.text, "container 1 is not defined");
    CHECK_INTEGER(define_container(definitions, 0, &blank_container, &error), 1);
    CHECK_INTEGER(define_container(definitions, 1, &container, &error), 0);
    CHECK_CONTAINS(error.text, "must be defined before it");
    CHECK_INTEGER(define_value(definitions, 0, &blank_value, &error), 0);
    CHECK_STRING(error.text, "a value has no channel");

    struct channel channel = blank_channel;
    channel.kind = CHANNEL_KIND_COUNT;
    CHECK_INTEGER(define_channel(definitions, 0, &channel, &error), 0);
    CHECK_INTEGER(definitions->change_count, 1);
    definitions_destroy(definitions);
}

static void containers_have_a_greatest_depth(void)
{
    struct definitions *definitions = create();
    struct container container = blank_container;
    while (define_container(definitions, 0, &container, &error))
        container.parent++;
    CHECK_INTEGER(definitions->container_count, CONTAINER_DEPTH_LIMIT);
    CHECK_CONTAINS(error.text, "containers nest more than");
    definitions_destroy(definitions);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(definitions_own_their_strings_and_members),
        TEST(only_real_amendments_are_changes),
        TEST(bad_references_are_refused),
        TEST(containers_have_a_greatest_depth),
    };
    return RUN_SUITE(tests);
}
