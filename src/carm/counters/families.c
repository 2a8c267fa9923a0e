/* Finds the counter tables, and counters by their labels. */
#include "carm/counters/families.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/split.h"
#include "carm/counters/counter_table.h"
#include "io/folders.h"
#include "io/input.h"

#define TABLE_NAME "counters.txt"
enum { TABLE_SIZE_LIMIT = 1 << 20 };

static int read_table(struct families *families, const char *path, struct error *error)
{
    size_t size;
    char *table = input_read_whole(path, TABLE_SIZE_LIMIT, &size, error);
    if (!table)
        return -1;
    int status = counter_table_parse(families, path, (struct text){table, size}, error);
    free(table);
    return status;
}

/* Releases `folder`. */
static int read_table_in(struct families *families, struct buffer *folder, struct error *error)
{
    int status = 0;

    buffer_append_string(folder, "/" TABLE_NAME);
    const char *path = buffer_string(folder);
    if (folder->failed)
        status = fail_memory(error);
    else if (access(path, F_OK) == 0)
        status = read_table(families, path, error);
    buffer_release(folder);
    return status;
}

static int read_tables(struct families *families, const char *table, struct error *error)
{
    struct buffer user = {0};
    struct buffer installed = {0};

    if (table && read_table(families, table, error))
        return -1;
    if (user_data_folder(&user) && read_table_in(families, &user, error))
        return -1;
    buffer_append_string(&installed, installed_data_folder);
    if (read_table_in(families, &installed, error))
        return -1;
    return counter_table_parse(families, TABLE_NAME, embedded_find("src/carm/counters/" TABLE_NAME)->content,
                               error);
}

struct families *families_load(const char *table, struct error *error)
{
    struct families *families = calloc(1, sizeof *families);
    if (!families) {
        fail_memory(error);
        return NULL;
    }
    if (read_tables(families, table, error)) {
        families_destroy(families);
        return NULL;
    }
    return families;
}

void families_destroy(struct families *families)
{
    if (!families)
        return;
    free(families->items);
    free(families->counters);
    free(families->spelled);
    names_release(&families->spellings);
    arena_release(&families->arena);
    free(families);
}

int families_set_vector_bits(struct families *families, double bits, struct error *error)
{
    if (bits > 2048 || ((unsigned)bits & ~127U) != bits)
        return fail_usage(error, "--vector-bits must be a multiple of 128, up to 2048");
    families->vector_bits = (unsigned)bits;
    return 0;
}

unsigned families_vector_bits(const struct families *families)
{
    unsigned bits = 128;
    for (unsigned slot = 0; slot < families->slot_count; slot++) {
        unsigned usual = families->items[slot_counter(families, slot)->family].vector_bits;
        bits = usual > bits ? usual : bits;
    }
    return families->vector_bits ? families->vector_bits : bits;
}

static struct text text_from(struct text text, size_t offset)
{
    return (struct text){text.bytes + offset, text.length - offset};
}

/* "skx::NAME" and "perf::NAME" from PAPI, and "cpu_core/NAME/u" from perf. */
static struct text without_unit(struct text name)
{
    for (ptrdiff_t at; (at = text_find(name, text_of("::"))) >= 0;)
        name = text_from(name, (size_t)at + 2);
    if (text_find(name, text_of("/")) < 0)
        return name;
    text_take_until(&name, '/');
    return text_take_until(&name, '/');
}

/* Modifiers that say where or how to count. Others, such as a threshold, change what is counted. */
static bool is_harmless_modifier(struct text modifier)
{
    static const char *const keys[] = {"u",  "k",    "h",      "cpu",    "mg",
                                       "mh", "excl", "pinned", "period", "precise"};
    static const char letters[] = "ukhpPHGSDW";

    size_t count = 0;
    while (count < modifier.length && memchr(letters, modifier.bytes[count], sizeof letters - 1))
        count++;
    if (count == modifier.length)
        return true;

    struct text key = text_take_until(&modifier, '=');
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_equals_any_case(key, text_of(keys[i])))
            return true;
    return false;
}

static struct text without_modifiers(struct text name)
{
    for (size_t at = name.length; at-- > 0;) {
        if (name.bytes[at] != ':')
            continue;
        if (!is_harmless_modifier(text_from(name, at + 1)))
            break;
        name.length = at;
    }
    return name;
}

/* Shortens `name` to the part that is spelled so. */
static const struct counter_spelling *find_spelling(const struct families *families, struct text *name)
{
    char room[SPELLING_ROOM];
    uint32_t number = names_find(&families->spellings, 0, spelling_fold(*name, room));
    if (!number) {
        *name = without_modifiers(without_unit(*name));
        number = names_find(&families->spellings, 0, spelling_fold(*name, room));
    }
    return number ? &families->spelled[number] : NULL;
}

bool papi_accepts(const struct families *families, struct text name)
{
    struct text whole = name;
    const struct counter_spelling *spelling = find_spelling(families, &name);
    if (!spelling || spelling->papi != PAPI_ACCEPTS)
        return spelling && spelling->papi == PAPI_UNKNOWN;
    /* libpfm4 takes '.' for ':', but not '_', nor perf's slashes. */
    for (size_t i = 0; i < name.length; i++)
        if ((name.bytes[i] == '_') != (spelling->name[i] == '_'))
            return false;
    return text_find(whole, text_of("/")) < 0;
}

/* "NAME [text]", "NAME ([text)", "(NAME) text", and for presets "text (NAME)". A description never
 * counts: it may name other counters, or be that of another. */
static struct text name_in_label(const char *label)
{
    label += strspn(label, " \t");
    bool bracketed = *label == '(' || *label == '[';
    label += bracketed;
    struct text word = {label, strcspn(label, " \t\r\n()[]")};

    if (bracketed || strcspn(label, "_:.") < word.length)
        return word;
    /* Extrae's running totals repeat the counts. */
    if (text_equals_any_case(word, text_of("Absolute")))
        return text_of("");
    const char *preset = strstr(label, "(PAPI_");
    if (preset)
        return (struct text){preset + 1, strcspn(preset + 1, " )")};
    /* A plain word is a name only on its own: "Loads", but not "Loads that miss". */
    const char *next = label + word.length + strspn(label + word.length, " \t\r\n");
    return !*next || *next == '[' || *next == '(' ? word : text_of("");
}

int families_slot(struct families *families, const char *label)
{
    struct text name = name_in_label(label);
    const struct counter_spelling *spelling = find_spelling(families, &name);
    if (!spelling)
        return NO_SLOT;
    struct counter *counter = &families->counters[spelling->counter];
    if (counter->slot == NO_SLOT && families->slot_count < SLOT_LIMIT) {
        families->slots[families->slot_count] = (size_t)(counter - families->counters);
        counter->slot = (int)families->slot_count++;
    }
    return counter->slot;
}

unsigned families_slot_count(const struct families *families)
{
    return families->slot_count;
}

const char *families_slot_name(const struct families *families, int slot)
{
    return slot_counter(families, (unsigned)slot)->name;
}
