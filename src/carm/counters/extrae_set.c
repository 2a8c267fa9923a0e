/* Extrae splits a set at commas, keeps the first names, and hands each to PAPI. It skips those that
 * PAPI does not know or finds no room for. */
#include "carm/counters/extrae_set.h"

#include <strings.h>

#include "carm/counters/hardware.h"

#define BLANKS " \t\r\n"

struct entry {
    const char *name;
    const struct counter *counter; /* NULL if the roofline has no use for it */
};

/* Of the processors that have this counter, the most that any holds; 0 if unknown. */
static unsigned most_held(const struct families *families, const struct counter *counter)
{
    unsigned most = families->items[counter->family].holds;
    for (const struct family *family = families->items; most && family < families->items + families->count;
         family++)
        if (family->accesses_family == counter->family && family->holds > most)
            most = family->holds;
    return most;
}

/* Cycles and instructions may have counters of their own, and other components' events need none. */
static bool may_be_free(const char *name)
{
    return strcasecmp(name, "PAPI_TOT_CYC") == 0 || strcasecmp(name, "PAPI_TOT_INS") == 0 ||
           strncasecmp(name, "PAPI_", 5) != 0;
}

static uint64_t fit_counters(const struct entry *entries, unsigned count, const struct families *families,
                             const char *place, struct buffer *losses)
{
    struct hardware_use use = {0};
    uint64_t slots = 0;
    unsigned holds = 0;

    for (unsigned i = 0; i < count; i++)
        if (entries[i].counter && most_held(families, entries[i].counter) > holds)
            holds = most_held(families, entries[i].counter);
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        if (!entry->counter)
            use.taken += !may_be_free(entry->name);
        else if (has_slot(slots, entry->counter->slot) || hardware_take(&use, entry->counter, holds))
            slots |= UINT64_C(1) << entry->counter->slot;
        else
            buffer_printf(losses, "\n%s: %s is lost: the processor cannot count it with those before it",
                          place, entry->name);
    }
    return slots;
}

static void explain_refusal(const struct entry *entry, const char *place, struct buffer *losses)
{
    buffer_printf(losses, "\n%s: PAPI and libpfm4 refuse %s", place, entry->name);
    if (entry->counter->in_papi)
        buffer_printf(losses, "; write %s", entry->counter->name);
}

struct extrae_set extrae_set_read(char *names, struct families *families, const char *place,
                                  struct buffer *losses)
{
    struct entry entries[COUNTER_SET_LIMIT];
    unsigned count = 0;
    unsigned position = 0;
    char *rest = NULL;

    for (char *name = strtok_r(names + strspn(names, BLANKS), ",", &rest); name;
         name = strtok_r(NULL, ",", &rest)) {
        name += strspn(name, BLANKS);
        struct text text = text_trim(text_of(name));
        name[text.length] = '\0';
        bool is_read = ++position <= COUNTER_SET_LIMIT;
        if (strpbrk(name, BLANKS)) {
            buffer_printf(losses, "\n%s: Extrae splits a set at commas only, and none follows %.*s", place,
                          (int)strcspn(name, BLANKS), name);
            continue;
        }
        int slot = families_slot(families, name);
        struct entry entry = {name, slot == NO_SLOT ? NULL : slot_counter(families, (unsigned)slot)};
        if (entry.counter && !is_read)
            buffer_printf(losses, "\n%s: %s is lost: Extrae reads only the first %d counters of a set", place,
                          name, COUNTER_SET_LIMIT);
        else if (entry.counter && !papi_accepts(families, text))
            explain_refusal(&entry, place, losses);
        else if (is_read && text.length)
            entries[count++] = entry;
    }
    return (struct extrae_set){fit_counters(entries, count, families, place, losses), count > 0};
}
