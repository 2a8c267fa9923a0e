/* rocprof-compute's roofline.csv: a row for each device, in GB/s and GFLOP/s. */
#include "carm/roofs/roof_file.h"
#include "tdl/sources/text/convert.h"

static const char *const amd_level_names[LEVEL_COUNT] = {"L1", "L2", "MALL", "HBM", "LDS"};
static const char *const bandwidth_titles[LEVEL_COUNT] = {"L1Bw", "L2Bw", "MALLBw", "HBMBw", "LDSBw"};

static const struct peak_column {
    const char *title, *isa, *precision;
} peak_columns[] = {
    {"FP64Flops", "vector", "dp"},    {"FP32Flops", "vector", "sp"},        {"FP16Flops", "vector", "hp"},
    {"BF16Flops", "vector", "bf16"},  {"MFMAF64Flops", "matrix", "dp"},     {"MFMAF32Flops", "matrix", "sp"},
    {"MFMAF16Flops", "matrix", "hp"}, {"MFMABF16Flops", "matrix", "bf16"},  {"MFMAF8Flops", "matrix", "fp8"},
    {"MFMAF4Flops", "matrix", "fp4"}, {"MFMA_FLOPs_F6F4", "matrix", "fp4"}, {"MFMAI8Ops", "matrix", "int8"},
};

/* 0 for what the file's version or the device lacks. */
static int read_figure(const struct csv_row *titles, const struct csv_row *row, const char *title,
                       double *figure, struct error *error)
{
    ptrdiff_t column = csv_row_find(titles, title);
    char room[NUMBER_CELL_LIMIT];
    *figure = 0;
    if (row->count + 1 < titles->count)
        return fail(error, "the row has %zu cells, and the header %zu", row->count, titles->count);
    if (column < 0 || (size_t)column >= row->count || !row->cells[column].length)
        return 0;
    enum decimal_mark mark = convert_find_mark(row->cells[column]);
    if (mark == MARK_MAYBE_COMMA || (mark == MARK_MAYBE_POINT && row->separator[0] == ';'))
        return fail(error, "`%.*s` in %s is ambiguous; save the numbers without thousands separators",
                    TEXT_ARGUMENTS(row->cells[column]), title);
    if (!parse_real(with_decimal_point(row->cells[column], room), figure) || *figure < 0)
        return fail(error, "%s should be a number, not `%.*s`", title, TEXT_ARGUMENTS(row->cells[column]));
    return 0;
}

int roof_rocprof_read(struct roofs *roofs, const struct csv_row *titles, const struct csv_row *row,
                      struct error *error)
{
    struct roof roof = {.date = "", .is_device = true, .level_names = amd_level_names};
    ptrdiff_t device = csv_row_find(titles, "device");
    const char *machine =
        arena_printf(&roofs->arena, "GPU%.*s",
                     TEXT_ARGUMENTS(row->cells[device > 0 && (size_t)device < row->count ? device : 0]));
    if (!machine)
        return fail_memory(error);
    for (enum level level = 0; level < LEVEL_COUNT; level++) {
        if (read_figure(titles, row, bandwidth_titles[level], &roof.bandwidth[level], error))
            return -1;
    }
    for (const struct peak_column *column = peak_columns; column < peak_columns + COUNT_OF(peak_columns);
         column++) {
        if (read_figure(titles, row, column->title, &roof.peak, error))
            return -1;
        if (roof.peak > 0 && (roof_name(&roof, &roofs->arena, text_of(machine), text_of(column->isa),
                                        text_of(column->precision), error) ||
                              roofs_put(roofs, &roof, error)))
            return -1;
    }
    return 0;
}
