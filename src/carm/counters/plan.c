/* Chooses, from the counters read together, those that count everything once. */
#include "base/bits.h"
#include "carm/counters/counter_table.h"

struct chooser {
    const struct families *families;
    uint64_t offered;
};

typedef bool counter_test(const struct counter *counter);

uint64_t slots_cover(const struct families *families, uint64_t slots)
{
    uint64_t cover = 0;
    for (unsigned slot = 0; slot < families->slot_count; slot++)
        if (has_slot(slots, (int)slot))
            cover |= slot_counter(families, slot)->cover;
    return cover;
}

/* Whether all the parts of each counter in `slots` are offered. */
static bool has_all_parts(const struct chooser *chooser, uint64_t slots)
{
    const struct families *families = chooser->families;
    for (; slots; slots &= slots - 1)
        for (size_t i = 0; i < families->counter_count; i++)
            if (are_parts(&families->counters[i], slot_counter(families, trailing_zeros(slots))) &&
                !has_slot(chooser->offered, families->counters[i].slot))
                return false;
    return true;
}

static bool overlap(const struct counter *a, const struct counter *b)
{
    return (a->cover & b->cover) && !are_parts(a, b);
}

/* A counter displaces those that it overlaps only if it counts more than they do together. */
static uint64_t admit_counter(const struct chooser *chooser, uint64_t chosen, const struct counter *counter)
{
    const struct families *families = chooser->families;
    uint64_t own = UINT64_C(1) << counter->slot;
    uint64_t rivals = 0;
    for (unsigned slot = 0; slot < families->slot_count; slot++)
        if (has_slot(chosen, (int)slot) && overlap(counter, slot_counter(families, slot)))
            rivals |= UINT64_C(1) << slot;
    /* Few totals really hold half precision, so that alone is no reason to prefer one. */
    uint64_t half = cover_of_precision(PRECISION_HALF);
    uint64_t compared = counter->cover & ~half ? ~half : half;
    unsigned size = cover_size(counter->cover & compared);
    unsigned rival_size = cover_size(slots_cover(families, rivals) & compared);
    bool wins = size > rival_size ||
                (size == rival_size && !has_all_parts(chooser, rivals) && has_all_parts(chooser, own));
    return wins ? (chosen & ~rivals) | own : chosen;
}

/* Parts come before totals, since they are more specific; equals come in the table's order. */
static uint64_t choose_counters(const struct chooser *chooser, uint64_t chosen, counter_test *suits,
                                bool rough)
{
    const struct families *families = chooser->families;

    for (unsigned size = 1; size <= cover_size(COVER_ALL_FLOPS); size++) {
        for (size_t i = 0; i < families->counter_count; i++) {
            const struct counter *counter = &families->counters[i];
            if (has_slot(chooser->offered, counter->slot) && cover_size(counter->cover) == size &&
                suits(counter) && families->items[counter->family].rough == rough)
                chosen = admit_counter(chooser, chosen, counter);
        }
    }
    return chosen;
}

static bool measures_flops(const struct counter *counter)
{
    return counter->kind == COUNTER_FLOPS;
}

static bool measures_accesses(const struct counter *counter)
{
    return !counts_floating_point(counter) && counter->kind != COUNTER_UPDATES;
}

static bool measures_width(const struct counter *counter)
{
    return counter->isa != ISA_UNKNOWN;
}

static bool measures_precision(const struct counter *counter)
{
    return measures_flops(counter) && counter->precision != PRECISION_UNKNOWN && !counter->guessed;
}

static bool has_family(const struct families *families, uint64_t slots, size_t family)
{
    for (unsigned slot = 0; slot < families->slot_count; slot++)
        if (has_slot(slots, (int)slot) && slot_counter(families, slot)->family == family)
            return true;
    return false;
}

static uint64_t choose_accesses(const struct chooser *chooser)
{
    const struct families *families = chooser->families;
    uint64_t chosen = choose_counters(chooser, choose_counters(chooser, 0, measures_accesses, false),
                                      measures_accesses, true);

    if (slots_cover(families, chosen) != COVER_ALL_ACCESSES)
        return chosen;
    for (unsigned slot = 0; slot < families->slot_count; slot++) {
        const struct counter *counter = slot_counter(families, slot);
        if (has_slot(chooser->offered, (int)slot) && counter->kind == COUNTER_UPDATES &&
            has_family(families, chosen, counter->family))
            chosen |= UINT64_C(1) << slot;
    }
    return chosen;
}

static struct plan_term term_of(const struct families *families, const struct counter *counter)
{
    struct plan_term term = {
        .weight = counter->weight,
        .width = (float)operand_bytes(counter->isa, counter->precision),
        .instructions = 1,
        .slot = (uint8_t)counter->slot,
        .kind = (uint8_t)counter->kind,
        .isa = (uint8_t)counter->isa,
        .precision = (uint8_t)counter->precision,
    };
    if (counter->scalable) {
        /* An instruction counts once for each element in 128 bits. */
        unsigned bits = families_vector_bits(families);
        term.weight *= bits / 128.0;
        term.width = (float)bits / 8;
        term.instructions = (float)operand_bytes(ISA_SCALAR, counter->precision) / 16;
        term.isa = bits >= 512 ? ISA_AVX512 : bits >= 256 ? ISA_AVX2 : ISA_SSE;
    }
    return term;
}

/* In the table's order, so that sums do not depend on which counter a trace names first. */
static void list_terms(struct plan_terms *terms, const struct families *families, uint64_t slots)
{
    terms->count = 0;
    for (size_t i = 0; i < families->counter_count; i++) {
        const struct counter *counter = &families->counters[i];
        if (has_slot(slots, counter->slot))
            terms->items[terms->count++] = term_of(families, counter);
    }
}

static unsigned access_flags(const struct plan *plan, const struct families *families)
{
    if (!plan->access_slots)
        return 0;
    if (slots_cover(families, plan->access_slots) != COVER_ALL_ACCESSES)
        return PLAN_ACCESSES;

    for (unsigned i = 0; i < plan->accesses.count; i++)
        if (plan->accesses.items[i].kind == COUNTER_ACCESSES)
            return PLAN_ACCESSES | PLAN_ALL_ACCESSES;
    return PLAN_ACCESSES | PLAN_ALL_ACCESSES | PLAN_LOAD_SHARE;
}

static bool width_is_known(const struct plan *plan, const struct families *families, uint64_t width_slots)
{
    for (unsigned i = 0; i < plan->widths.count; i++)
        if (slot_counter(families, plan->widths.items[i].slot)->guessed ||
            plan->widths.items[i].isa == ISA_UNKNOWN)
            return false;
    return !(slots_cover(families, plan->flop_slots) & ~slots_cover(families, width_slots));
}

bool slots_are_scalable(const struct families *families, uint64_t slots)
{
    for (; slots; slots &= slots - 1)
        if (slot_counter(families, trailing_zeros(slots))->scalable)
            return true;
    return false;
}

void plan_make(struct plan *plan, const struct families *families, uint64_t slots, double access_bytes)
{
    struct chooser chooser = {families, slots};
    uint64_t flop_slots = choose_counters(&chooser, 0, measures_flops, false);
    if (!flop_slots)
        flop_slots = choose_counters(&chooser, 0, measures_flops, true);
    uint64_t width_slots = flop_slots ? choose_counters(&chooser, 0, measures_width, false) : 0;
    /* Beside scalable vectors, the other FLOPs are taken for scalars. */
    if (slots_are_scalable(families, flop_slots))
        width_slots = flop_slots;
    uint64_t precision_slots = choose_counters(&chooser, 0, measures_precision, false);

    plan->slots = slots;
    plan->flop_slots = flop_slots;
    plan->access_slots = choose_accesses(&chooser);
    plan->used_slots = flop_slots | plan->access_slots | width_slots | precision_slots;
    plan->access_bytes = access_bytes;
    list_terms(&plan->flops, families, flop_slots);
    list_terms(&plan->accesses, families, plan->access_slots);
    list_terms(&plan->widths, families, width_slots);
    list_terms(&plan->precisions, families, precision_slots);

    plan->flags = access_flags(plan, families);
    if (flop_slots)
        plan->flags |= PLAN_FLOPS;
    if (width_slots)
        plan->flags |= PLAN_ISA;
    if (access_bytes <= 0 && !width_is_known(plan, families, width_slots))
        plan->flags |= PLAN_ASSUMED_WIDTH;
}

void plan_drop_partial(struct plan *plan, const struct plan *whole, const struct families *families)
{
    uint64_t counted = slots_cover(families, plan->flop_slots);
    uint64_t lacking = slots_cover(families, whole->flop_slots) & ~counted;
    /* A set for each precision is a usual setting, and each gives the roofline of its own. */
    bool lacks_flops = false;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        lacks_flops |= (counted & cover_of_precision(precision)) && (lacking & cover_of_precision(precision));
    for (uint64_t rest = whole->flop_slots & ~plan->slots; rest; rest &= rest - 1)
        for (unsigned i = 0; i < plan->flops.count; i++)
            lacks_flops |= are_parts(slot_counter(families, trailing_zeros(rest)),
                                     slot_counter(families, plan->flops.items[i].slot));
    if (!lacks_flops && !(whole->flags & ~plan->flags & PLAN_ALL_ACCESSES))
        return;
    plan->flags &= ~(unsigned)(PLAN_ACCESSES | PLAN_ALL_ACCESSES | PLAN_LOAD_SHARE);
    plan->accesses.count = 0;
}

/* Fills the FLOPs of each ISA, and gives the mean width of an instruction, or 0 if none ran. */
static double add_widths(const struct plan *plan, const double *counts, struct work *work)
{
    double instructions = 0;
    double bytes = 0;
    double flops = 0;
    bool relative = false;

    for (unsigned i = 0; i < plan->widths.count; i++) {
        const struct plan_term *term = &plan->widths.items[i];
        double count = counts[term->slot];
        instructions += count * term->instructions;
        bytes += count * term->instructions * term->width;
        flops += count * term->weight;
        if (term->isa != ISA_UNKNOWN)
            work->isa_flops[term->isa] += count * term->weight;
        relative |= term->kind == COUNTER_WIDTH;
    }
    if (instructions <= 0)
        return 0;
    if (relative || flops > work->flops)
        for (unsigned isa = 0; isa < ISA_COUNT; isa++)
            work->isa_flops[isa] *= work->flops / flops;
    return bytes / instructions;
}

void plan_apply(const struct plan *plan, const double *counts, struct work *work)
{
    /* Part by part: GCC clears the whole struct with an instruction that is slow to start. */
    work->flops = work->loads = work->stores = 0;
    memset(work->isa_flops, 0, sizeof work->isa_flops);
    memset(work->precision_flops, 0, sizeof work->precision_flops);
    for (unsigned i = 0; i < plan->flops.count; i++)
        work->flops += counts[plan->flops.items[i].slot] * plan->flops.items[i].weight;

    double sums[COUNTER_KIND_COUNT] = {0};
    for (unsigned i = 0; i < plan->accesses.count; i++) {
        const struct plan_term *term = &plan->accesses.items[i];
        sums[term->kind] += counts[term->slot] * term->weight;
    }
    double loads = sums[COUNTER_LOADS] + sums[COUNTER_UPDATES];
    double stores = sums[COUNTER_STORES] + sums[COUNTER_UPDATES];
    work->accesses = loads + stores + sums[COUNTER_ACCESSES];
    if (plan->flags & PLAN_LOAD_SHARE) {
        work->loads = loads;
        work->stores = stores;
    }

    double width = 0;
    if (work->flops > 0) {
        for (unsigned i = 0; i < plan->precisions.count; i++) {
            const struct plan_term *term = &plan->precisions.items[i];
            work->precision_flops[term->precision] += counts[term->slot] * term->weight;
        }
        width = add_widths(plan, counts, work);
        if (width <= 0) {
            /* Scalar operands, of 8 bytes but for the FLOPs whose precision is known to be lower. */
            double single = work->precision_flops[PRECISION_SINGLE];
            double half = work->precision_flops[PRECISION_HALF];
            width = 8 - (4 * single + 6 * half) / (single + half > work->flops ? single + half : work->flops);
        }
    }
    work->bytes = work->accesses * (plan->access_bytes > 0 ? plan->access_bytes : width);
}
