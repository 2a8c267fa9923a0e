/* NAME_roofline.csv: two lines of titles, then a row for each run of the benchmark. Figures are
 * totals over all threads, each followed by its instructions per cycle. The tool's file for a GPU has
 * other levels in the same columns, and figures for the whole device. */
#include <math.h>

#include "base/number.h"
#include "carm/roofs/roof_file.h"
#include "io/path.h"

enum column {
    COLUMN_DATE,
    COLUMN_ISA,
    COLUMN_PRECISION,
    COLUMN_THREADS,
    COLUMN_LOADS,
    COLUMN_STORES,
    COLUMN_L1 = 9,
    COLUMN_OPERATION = 17,
    COLUMN_FMA = 19,
    COLUMN_COUNT,
};

struct reader {
    const struct roof_file *file;
    struct text machine;
    bool named_by_file, is_gpu;
    struct csv_row row;
    struct csv_row titles; /* of rocprof-compute's file, if it is one */
};

static const enum level gpu_levels[] = {LEVEL_SHARED, LEVEL_L1, LEVEL_L2, LEVEL_DRAM};
static const char *const gpu_level_names[LEVEL_COUNT] = {"L1", "L2", "L3", "Global", "Shared"};

static int read_count(const struct csv_row *row, enum column column, const char *what, unsigned *count,
                      struct error *error)
{
    uint64_t value;
    if (!parse_unsigned(row->cells[column], &value) || value > ROOF_COUNT_LIMIT)
        return fail(error, "column %d should be the number of %s, not `%.*s`", column + 1, what,
                    TEXT_ARGUMENTS(row->cells[column]));
    *count = (unsigned)value;
    return 0;
}

static int read_figure(const struct csv_row *row, size_t column, unsigned threads, double *figure,
                       struct error *error)
{
    struct text cell = row->cells[column];
    char room[NUMBER_CELL_LIMIT];
    double total = 0;
    if ((cell.length && !parse_real(with_decimal_point(cell, room), &total)) || total < 0)
        return fail(error, "column %zu should be a number of %s, not `%.*s`", column + 1,
                    column < COLUMN_OPERATION ? "GB/s" : "GFLOP/s", TEXT_ARGUMENTS(cell));
    *figure = total / threads;
    return 0;
}

static int read_roof(struct reader *reader, const struct csv_row *row, struct error *error)
{
    struct roofs *roofs = reader->file->roofs;
    struct roof roof = {0};

    if (row->count < COLUMN_COUNT)
        return fail(error, "a row of the CARM tool's roofs has at least %d columns, and this line has %zu",
                    COLUMN_COUNT, row->count);
    if (read_count(row, COLUMN_THREADS, "threads", &roof.threads, error) ||
        read_count(row, COLUMN_LOADS, "loads", &roof.loads, error) ||
        read_count(row, COLUMN_STORES, "stores", &roof.stores, error))
        return -1;
    if (!roof.threads)
        return fail(error, "the number of threads is 0");
    unsigned sharers = roof.threads;
    if (reader->is_gpu || text_is(row->cells[COLUMN_ISA], "cuda") ||
        text_is(row->cells[COLUMN_ISA], "tensor")) {
        roof = (struct roof){.is_device = true, .level_names = gpu_level_names};
        sharers = 1;
    }
    for (size_t i = 0; i <= LEVEL_DRAM; i++)
        if (read_figure(row, COLUMN_L1 + 2 * i, sharers, &roof.bandwidth[roof.is_device ? gpu_levels[i] : i],
                        error))
            return -1;
    double plain;
    double fused;
    if (read_figure(row, COLUMN_OPERATION, sharers, &plain, error) ||
        read_figure(row, COLUMN_FMA, sharers, &fused, error))
        return -1;
    roof.peak = fmax(plain, fused);
    roof.lower_peak = fmin(plain, fused);
    if (roof_date(&roof, &roofs->arena, row->cells[COLUMN_DATE], error) ||
        roof_name(&roof, &roofs->arena, reader->machine, row->cells[COLUMN_ISA], row->cells[COLUMN_PRECISION],
                  error))
        return -1;
    return roofs_put(roofs, &roof, error);
}

static int read_csv_line(void *context, struct text line, struct error *error)
{
    struct reader *reader = context;
    const struct csv_row *row = &reader->row;

    /* A spreadsheet may have saved the file again, with quotes or with another separator. */
    if (csv_row_split(&reader->row, line, ";\t,", error))
        return -1;
    bool is_empty = true;
    for (size_t i = 0; i < row->count && i < COLUMN_COUNT; i++)
        is_empty &= row->cells[i].length == 0;
    if (is_empty)
        return 0;
    if (csv_row_find(row, "HBMBw") >= 0)
        return csv_row_split(&reader->titles, line, ";\t,", error);
    if (reader->titles.count)
        return roof_rocprof_read(reader->file->roofs, &reader->titles, row, error);
    if (text_equals_any_case(row->cells[0], text_of("Date"))) {
        reader->is_gpu = csv_row_find(row, "Threads per Block") >= 0;
        return 0;
    }
    if (!text_equals_any_case(row->cells[0], text_of("Name:")))
        return read_roof(reader, row, error);
    if (reader->named_by_file || row->count < 2 || row->cells[1].length == 0)
        return 0;
    char *name = arena_copy(&reader->file->roofs->arena, row->cells[1]);
    if (!name)
        return fail_memory(error);
    reader->machine = (struct text){name, row->cells[1].length};
    return 0;
}

int roof_csv_read(const struct roof_file *file, struct error *error)
{
    struct reader reader = {.file = file, .machine = text_of("unnamed")};
    const char *name = path_name(file->path);
    const char *suffix = strstr(name, "_roofline.csv");

    if (suffix && suffix > name) {
        reader.machine = (struct text){name, (size_t)(suffix - name)};
        reader.named_by_file = true;
    }
    int status = roof_file_each_line(file, read_csv_line, &reader, error);
    csv_row_release(&reader.row);
    csv_row_release(&reader.titles);
    return status;
}

void roof_csv_write(const struct roofs *roofs, const size_t *cache_bytes, struct output *output)
{
    output_printf(output, "Name:,%s", roofs->items[0].machine);
    for (enum level level = 0; level < LEVEL_DRAM; level++)
        output_printf(output, ",%s Size:,%zu", level_names[level], cache_bytes[level] / 1024);
    output_string(output, ",,L1,L1,L2,L2,L3,L3,DRAM,DRAM,FP,FP,FP FMA,FP_FMA\n"
                          "Date,ISA,Precision,Threads,Loads,Stores,Interleaved,DRAM Bytes,FP Inst.,"
                          "GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,"
                          "Gflop/s,I/Cycle,Gflop/s,I/Cycle\n");

    for (const struct roof *roof = roofs->items; roof < roofs->items + roofs->count; roof++) {
        output_printf(output, "%s,%s,%s,%u,%u,%u,No,0,add", roof->date, roof->isa_name, roof->precision_name,
                      roof->threads, roof->loads, roof->stores);
        for (enum level level = 0; level <= LEVEL_DRAM; level++)
            output_printf(output, ",%.4f,0", roof->bandwidth[level] * roof->threads);
        output_printf(output, ",%.4f,0,%.4f,0\n", roof->lower_peak * roof->threads,
                      roof->peak * roof->threads);
    }
}
