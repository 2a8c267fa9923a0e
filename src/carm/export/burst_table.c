#include "carm/export/burst_table.h"

#include <ctype.h>
#include <math.h>

#include "base/escape.h"
#include "base/number.h"
#include "carm/export/render.h"

/* The last column is the version of this layout. A comment would trip most readers of CSV. */
static const char titles[] =
    "thread,name,start_ns,duration_ns,state,waiting,region,window_value,window_label,masked,"
    "flops,bytes,loads,stores,gflops,ai,bandwidth_gbps,load_percent,"
    "scalar_percent,sse_percent,avx2_percent,avx512_percent,"
    "roof,roofline_region,rel_l1,rel_l2,rel_l3,rel_dram,";
static const char line_end[] = "1\n";

static void add_text(struct buffer *out, const char *text)
{
    if (*text)
        escape_csv(out, text_of(text));
    buffer_append(out, ",", 1);
}

static void end_cell(struct buffer *out, char *end)
{
    *end++ = ',';
    out->length = (size_t)(end - out->bytes);
}

static void add_integer(struct buffer *out, int64_t value)
{
    char *room = buffer_room(out, NUMBER_ROOM + 1);
    if (room)
        end_cell(out, print_integer(room, value));
}

/* Empty if it is not known. */
static void add_real(struct buffer *out, bool known, double value)
{
    struct decimal decimal;
    char *room = buffer_room(out, NUMBER_ROOM + 1);
    if (!room || !known)
        add_text(out, "");
    else if (fabs(value) < 0x1p62 && value == (double)(int64_t)value)
        add_integer(out, (int64_t)value);
    else if (decimal_from_double(value, &decimal))
        end_cell(out, print_decimal(room, decimal));
    else
        add_text(out, "inf");
}

static void add_context(const struct rendering *rendering, const struct burst *burst, struct buffer *out)
{
    const struct analysis *analysis = rendering->analysis;
    char *room = buffer_room(out, ROW_NAME_ROOM);
    if (room)
        end_cell(out, print_row_name(room, &analysis->rows[burst->row]));
    add_text(out, analysis->rows[burst->row].name);
    add_integer(out, burst->start);
    add_integer(out, burst->duration);
    add_text(out, analysis->states.items[burst->state].text);
    add_integer(out, (burst->flags & BURST_WAITING) != 0);
    add_text(out, analysis->regions.items[burst->region].text);
    add_real(out, burst->flags & BURST_IN_WINDOW, burst->window_value);
    add_text(out, analysis->window_labels.items[burst->window_label].text);
    add_integer(out, rendering->mask && (burst->flags & BURST_MASKED));
}

static void add_work(const struct burst *burst, const struct point *point, struct buffer *out)
{
    const struct work *work = &burst->work;
    bool has_flops = burst->measured & PLAN_FLOPS;
    bool has_bytes = (burst->measured & PLAN_ACCESSES) && (has_flops || work->bytes > 0);
    bool has_share = burst->measured & PLAN_LOAD_SHARE;
    add_real(out, has_flops, work->flops);
    add_real(out, has_bytes, work->bytes);
    add_real(out, has_share, work->loads);
    add_real(out, has_share, work->stores);

    add_real(out, has_flops, point->gflops);
    add_real(out, has_flops && has_bytes, point->intensity);
    add_real(out, has_bytes, point->bandwidth);
    add_real(out, has_share && work->accesses > 0, 100 * (work->loads / (work->loads + work->stores)));
    for (int isa = 0; isa < ISA_COUNT; isa++)
        add_real(out, (burst->measured & PLAN_ISA) && work->flops > 0,
                 100 * (work->isa_flops[isa] / work->flops));
}

/* "flops_matrix_fp64," */
static void add_title(struct output *output, const char *prefix, const char *name)
{
    output_string(output, prefix);
    for (; *name; name++)
        output_printf(output, "%c", *name == ' ' ? '_' : tolower((unsigned char)*name));
    output_string(output, ",");
}

static void add_kernel_titles(struct output *output)
{
    output_string(output, "rel_shared,peak_gflops,");
    for (enum arithmetic arithmetic = ARITHMETIC_FP64; arithmetic < ARITHMETIC_COUNT; arithmetic++)
        add_title(output, "flops_", arithmetic_names[arithmetic]);
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        add_title(output, "bytes_", level_names[levels_outward[i]]);
        add_title(output, "ai_", level_names[levels_outward[i]]);
    }
}

static void add_kernel(const struct burst *burst, const struct roofline *roofline,
                       const struct placement *placement, struct buffer *out)
{
    const struct kernel_work *kernel = &burst->kernel;
    add_real(out, placement->proximity[LEVEL_SHARED] > 0, placement->proximity[LEVEL_SHARED]);
    add_real(out, roofline && burst->arithmetic, roofline ? roofline->peaks[burst->arithmetic].gflops : 0);
    for (enum arithmetic arithmetic = ARITHMETIC_FP64; arithmetic < ARITHMETIC_COUNT; arithmetic++)
        add_real(out, kernel->slots >> arithmetic & 1, kernel->counts[arithmetic]);
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        bool is_counted = kernel->slots & LEVEL_SLOT(levels_outward[i]);
        double bytes = kernel->counts[FIRST_LEVEL_QUANTITY + levels_outward[i]];
        add_real(out, is_counted, bytes);
        add_real(out, is_counted && (burst->measured & PLAN_FLOPS),
                 burst->work.flops > 0 ? burst->work.flops / bytes : 0);
    }
}

static void format_lines(const struct rendering *rendering, uint32_t row, struct text records,
                         struct buffer *buffers)
{
    struct stored_burst stored;
    const struct burst *burst = &stored.burst;
    while (records.length > 0) {
        store_unpack(rendering->analysis->store, row, &records, &stored);
        if (burst->flags & BURST_FILLER)
            continue;
        struct point point = point_of_burst(burst, burst->measured);
        add_context(rendering, burst, buffers);
        add_work(burst, &point, buffers);
        struct placement placement = roofline_place(rendering->roofline, &point);
        add_text(buffers,
                 rendering->roofline ? rendering->roofline->legend.entries[placement.roof].label : "");
        add_text(buffers, bound_legend.entries[placement.bound].label);
        for (int level = 0; level <= LEVEL_DRAM; level++)
            add_real(buffers, placement.proximity[level] > 0, placement.proximity[level]);
        if (rendering->analysis->device)
            add_kernel(burst, rendering->roofline, &placement, buffers);
        buffer_append_string(buffers, line_end);
    }
}

int write_burst_table(const struct analysis *analysis, const struct roof *roof, bool mask,
                      struct output *output, struct error *error)
{
    struct roofline roofline;
    struct rendering rendering = {
        .analysis = analysis,
        .outputs = {output},
        .format = format_lines,
        .roofline = roofline_init(&roofline, roof),
        .mask = mask,
    };
    output_string(output, titles);
    if (analysis->device)
        add_kernel_titles(output);
    output_string(output, "version\n");
    return render(&rendering, error);
}
