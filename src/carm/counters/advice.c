/* Puts into words what a set of counters lacks, and what would complete it. */
#include "carm/counters/advice.h"

#include "carm/counters/hardware.h"

struct listing {
    struct buffer *out;
    const char *separator;
    unsigned count;
    const struct counter **counters; /* NULL, or room for SLOT_LIMIT, which are then not printed */
};

/* One family's counters of floating point, or of accesses. */
struct counter_group {
    const struct families *families;
    size_t family;
    bool flops;
    bool combined; /* with those that count loads and stores, or two precisions, together */
};

static void list_name(struct listing *listing, const char *name)
{
    buffer_printf(listing->out, "%s%s", listing->count++ ? listing->separator : "", name);
}

void list_slots(const struct families *families, uint64_t slots, struct buffer *out)
{
    struct listing listing = {.out = out, .separator = ", "};
    for (size_t i = 0; i < families->counter_count; i++)
        if (has_slot(slots, families->counters[i].slot))
            list_name(&listing, families->counters[i].name);
}

static bool is_in_group(const struct counter_group *group, const struct counter *counter)
{
    const struct family *items = group->families->items;
    if (!counter->in_papi)
        return false;
    if (group->flops) {
        size_t family = group->family;
        while (family != counter->family && items[family].flops_family < family)
            family = items[family].flops_family;
        /* Counters that mix precisions came with the processors that hold more. */
        bool may_mix = group->combined && items[group->family].holds >= items[family].holds;
        return family == counter->family && counter->kind == COUNTER_FLOPS && (may_mix || !counter->guessed);
    }
    if (counter->family != group->family && counter->family != items[group->family].accesses_family)
        return false;
    return counter->kind == COUNTER_LOADS || counter->kind == COUNTER_STORES ||
           (counter->kind == COUNTER_ACCESSES && group->combined);
}

/* The counter that counts most of what is wanted, and least besides. */
static const struct counter *best_counter(const struct counter_group *group, uint64_t wanted)
{
    const struct counter *best = NULL;
    unsigned best_gain = 0;

    for (size_t i = 0; i < group->families->counter_count; i++) {
        const struct counter *counter = &group->families->counters[i];
        unsigned gain = is_in_group(group, counter) ? cover_size(counter->cover & wanted) : 0;
        bool tighter = best && gain == best_gain && cover_size(counter->cover) < cover_size(best->cover);
        if (gain > best_gain || tighter) {
            best = counter;
            best_gain = gain;
        }
    }
    return best;
}

/* Gives how many it listed. */
static unsigned list_needed(const struct counter_group *group, uint64_t wanted, struct listing *listing)
{
    unsigned before = listing->count;

    for (const struct counter *best; (best = best_counter(group, wanted)); wanted &= ~best->cover) {
        for (size_t i = 0; i < group->families->counter_count; i++) {
            const struct counter *counter = &group->families->counters[i];
            if (!is_in_group(group, counter) || !are_parts(counter, best))
                continue;
            if (!listing->counters)
                list_name(listing, counter->name);
            else if (listing->count < SLOT_LIMIT)
                listing->counters[listing->count++] = counter;
        }
    }
    return listing->count - before;
}

static unsigned list_accesses(const struct families *families, size_t family, uint64_t wanted, bool combined,
                              struct listing *listing)
{
    struct counter_group group = {families, family, false, combined};
    unsigned count = list_needed(&group, wanted, listing);
    group.combined = true;
    return count ? count : list_needed(&group, wanted, listing);
}

static uint64_t wished_cover(const struct counter_wish *wish)
{
    uint64_t precisions = 0;
    uint64_t isas = 0;

    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        if (wish->precisions >> precision & 1)
            precisions |= cover_of_precision(precision);
    for (enum isa isa = 0; isa < ISA_COUNT; isa++)
        if (wish->isas >> isa & 1)
            isas |= cover_of_isa(isa);
    return precisions & isas;
}

/* Each counter goes to the first set that has room for it. Gives the number of sets. */
static unsigned print_sets(const struct listing *chosen, unsigned holds, struct buffer *names)
{
    unsigned sets = 0;
    uint64_t placed = 0;
    for (unsigned left = chosen->count; left > 0; sets++) {
        struct hardware_use use = {0};
        struct listing listing = {.out = names, .separator = ","};
        buffer_append_string(names, sets ? "\n" : "");
        for (unsigned i = 0; i < chosen->count; i++) {
            if ((placed >> i & 1) || !hardware_take(&use, chosen->counters[i], use.names ? holds : 0))
                continue;
            list_name(&listing, chosen->counters[i]->name);
            placed |= UINT64_C(1) << i;
            left--;
        }
    }
    return sets;
}

/* Counters that mix precisions are for a set that would be too large without them. If the family has
 * nothing for the wish, one that extends it may: `group` then becomes that. */
static bool list_flops(struct counter_group *group, const struct counter_wish *wish, struct listing *chosen)
{
    const struct families *families = group->families;
    size_t named = group->family;
    for (size_t i = named; i < families->count; i++) {
        if (i != named && families->items[i].flops_family != named)
            continue;
        group->family = i;
        if (list_needed(group, wished_cover(wish), chosen) + (wish->combined ? 1 : 2) > COUNTER_SET_LIMIT) {
            chosen->count = 0;
            group->combined = true;
            list_needed(group, wished_cover(wish), chosen);
        }
        if (chosen->count)
            return true;
    }
    return false;
}

static void note_caution(const struct counter *counter, struct report *report)
{
    if (counter->caution)
        report_note(report, "%s %s", counter->name, counter->caution);
}

int advise_counters(const struct families *families, const struct counter_wish *wish, struct buffer *names,
                    struct report *report, struct error *error)
{
    const struct family *family = families_find(families, text_of(wish->family));
    if (!family) {
        struct buffer known = {0};
        struct listing listing = {.out = &known, .separator = ", "};
        for (size_t i = 0; i < families->count; i++)
            if (!families->items[i].rough)
                list_name(&listing, families->items[i].name);
        fail_usage(error, "no counter family `%s`; there are %s", wish->family, buffer_string(&known));
        buffer_release(&known);
        return -1;
    }

    struct counter_group group = {families, (size_t)(family - families->items), true, false};
    const struct counter *counters[SLOT_LIMIT];
    struct listing chosen = {.counters = counters};
    if (!list_flops(&group, wish, &chosen))
        return fail_usage(error, "the family `%s` has no counter for that precision and ISA that PAPI knows",
                          family->name);
    family = &families->items[group.family];
    if (!list_accesses(families, group.family, COVER_ALL_ACCESSES, wish->combined, &chosen))
        return fail_usage(error, "the family `%s` has no counter of loads and stores", family->name);
    report_note(report, "these are the counters of the family %s: %s", family->name, family->description);
    for (unsigned i = 0; i < chosen.count; i++)
        note_caution(counters[i], report);
    if (print_sets(&chosen, family->holds, names) > 1)
        report_note(report,
                    "the processor cannot record these %u counters at once, so the sets rotate, and "
                    "`travert carm --by` gives estimates for regions",
                    chosen.count);
    return names->failed ? fail_memory(error) : 0;
}

static const struct family *family_of(const struct families *families, const struct plan_terms *terms)
{
    return &families->items[slot_counter(families, terms->items[0].slot)->family];
}

static void list_additions(const struct plan *plan, const struct families *families,
                           const struct family *family, struct buffer *out)
{
    struct counter_group group = {families, (size_t)(family - families->items), true, false};
    struct buffer names = {0};
    struct listing listing = {.out = &names, .separator = ","};

    if (!(plan->flags & PLAN_FLOPS))
        list_needed(&group, cover_of_precision(PRECISION_DOUBLE), &listing);
    list_accesses(families, group.family, COVER_ALL_ACCESSES & ~slots_cover(families, plan->access_slots),
                  false, &listing);
    if (listing.count)
        buffer_printf(out, "\n  %s: %s", family->description, buffer_string(&names));
    out->failed |= names.failed;
    buffer_release(&names);
}

/* Counters that are there already identify the processor; otherwise the usual ones are all shown. */
static void suggest_additions(const struct plan *plan, const struct families *families, struct buffer *out)
{
    static const char *const usual[] = {"intel", "amd", "papi"};
    const struct plan_terms *present = plan->flops.count ? &plan->flops : &plan->accesses;
    size_t length = out->length;

    if (present->count && !family_of(families, present)->rough)
        list_additions(plan, families, family_of(families, present), out);
    if (out->length > length)
        return;
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        const struct family *family = families_find(families, text_of(usual[i]));
        if (family)
            list_additions(plan, families, family, out);
    }
}

static const char *missing_accesses(const struct plan *plan, const struct families *families)
{
    uint64_t cover = slots_cover(families, plan->access_slots);
    if (cover == COVER_ALL_ACCESSES)
        return NULL;
    if (!cover)
        return "loads and stores";
    return cover == COVER_LOADS ? "stores" : "loads";
}

bool plan_explain_missing(const struct plan *plan, const struct families *families, struct buffer *out)
{
    const char *accesses = missing_accesses(plan, families);
    bool lacks_flops = !(plan->flags & PLAN_FLOPS);
    if (!accesses && !lacks_flops)
        return false;

    buffer_printf(out, "no counter of %s%s%s", lacks_flops ? "floating-point operations" : "",
                  lacks_flops && accesses ? ", nor of " : "", accesses ? accesses : "");
    if (plan->slots) {
        buffer_append_string(out, " (found: ");
        list_slots(families, plan->slots, out);
        buffer_append_string(out, ")");
    }
    buffer_append_string(
        out, "\nAdd these, in one counter set if they fit (`travert counters` prints the setting):");
    suggest_additions(plan, families, out);
    return true;
}

static void note_names(struct report *report, const char *before, struct buffer *names, const char *after)
{
    if (names->length)
        report_note(report, "%s%s%s", before, buffer_string(names), after);
    buffer_release(names);
}

static void report_uncounted_flops(const struct plan *plan, const struct families *families,
                                   struct report *report)
{
    uint64_t cover = slots_cover(families, plan->flop_slots);
    struct counter_group group = {families, slot_counter(families, plan->flops.items[0].slot)->family, true,
                                  false};
    struct buffer names = {0};
    struct listing listing = {.out = &names, .separator = ", "};
    uint64_t wanted = ~cover;

    struct buffer precisions = {0};
    struct listing counted = {.out = &precisions, .separator = "- and "};
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++) {
        if (cover & cover_of_precision(precision))
            list_name(&counted, (const char *[]){"double", "single", "half"}[precision]);
        else
            wanted &= ~cover_of_precision(precision);
    }
    /* Half precision is too rare to be missed. */
    if ((cover & cover_of_precision(PRECISION_DOUBLE)) && (cover & cover_of_precision(PRECISION_SINGLE)))
        precisions.length = 0;
    note_names(report, "only ", &precisions, "-precision FLOPs are counted");
    list_needed(&group, wanted, &listing);
    for (size_t i = 0; i < families->counter_count; i++) {
        const struct counter *counter = &families->counters[i];
        bool is_part = false;
        for (unsigned term = 0; term < plan->flops.count; term++)
            is_part |= are_parts(counter, slot_counter(families, plan->flops.items[term].slot));
        if (is_part && !has_slot(plan->slots, counter->slot))
            list_name(&listing, counter->name);
    }
    note_names(report, "not recorded, so their FLOPs are missing: ", &names, "");
}

static void report_rough(const struct families *families, const struct plan_terms *terms, const char *what,
                         struct report *report)
{
    for (unsigned i = 0; i < terms->count; i++) {
        const struct counter *counter = slot_counter(families, terms->items[i].slot);
        const struct family *family = &families->items[counter->family];
        if (family->rough)
            report_note(report, "%s stands in for %s, but %s", counter->name, what, family->description);
        note_caution(counter, report);
    }
}

static const char *assumed_width(const struct plan *plan, const struct families *families)
{
    if (slots_are_scalable(families, plan->flop_slots))
        return "the mean width of the floating-point instructions, with NEON's taken for scalars";
    if (plan->flags & PLAN_ISA)
        return "the mean width of the floating-point instructions whose width is counted";
    uint64_t cover = slots_cover(families, plan->flop_slots);
    if (!(cover & cover_of_precision(PRECISION_DOUBLE)))
        return cover & cover_of_precision(PRECISION_SINGLE) ? "4 bytes" : "2 bytes";
    for (unsigned i = 0; i < plan->precisions.count; i++)
        if (plan->precisions.items[i].precision == PRECISION_SINGLE)
            return "8 bytes in double precision and 4 in single";
    return "8 bytes";
}

void plan_report(const struct plan *plan, const struct families *families, struct report *report)
{
    struct buffer unused = {0};

    list_slots(families, plan->slots & ~plan->used_slots, &unused);
    note_names(report, "not added, since other counters count the same: ", &unused, "");
    report_rough(families, &plan->flops, "FLOPs", report);
    report_rough(families, &plan->accesses, "loads and stores", report);
    if (!(plan->flags & PLAN_FLOPS))
        return;
    report_uncounted_flops(plan, families, report);
    if (slots_are_scalable(families, plan->flop_slots) && !families->vector_bits)
        report_note(report,
                    "SVE vectors are assumed to have %u bits, and the FLOPs depend on that: give "
                    "--vector-bits to `travert carm` (128 for Grace, 256 for Graviton 3, 512 for A64FX)",
                    families_vector_bits(families));
    if ((plan->flags & PLAN_ASSUMED_WIDTH) && (plan->flags & PLAN_ACCESSES))
        report_note(report,
                    "each load and store is assumed to move %s; vector code moves more, and then has a "
                    "lower intensity (--access-bytes sets the size)",
                    assumed_width(plan, families));
    if ((plan->flags & PLAN_ALL_ACCESSES) && !(plan->flags & PLAN_LOAD_SHARE))
        report_note(report, "loads and stores are counted together, so the load share is unknown");
}
