/* NAME_roofline.csv: two lines of titles, then a row for each run of the benchmark. Figures are
 * totals over all threads, each followed by its instructions per cycle. */
#include <math.h>

#include "base/number.h"
#include "base/split.h"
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
    bool named_by_file;
};

struct row {
    struct text cells[COLUMN_COUNT];
    size_t count;
};

/* A spreadsheet may have saved the file again, with quotes or with another separator. */
static void split_row(struct text line, struct row *row)
{
    char separator = ',';
    if (memchr(line.bytes, ';', line.length))
        separator = ';';
    else if (memchr(line.bytes, '\t', line.length))
        separator = '\t';

    *row = (struct row){0};
    while (line.length && row->count < COLUMN_COUNT) {
        struct text cell = text_trim(text_take_until(&line, separator));
        if (cell.length >= 2 && cell.bytes[0] == '"' && cell.bytes[cell.length - 1] == '"')
            cell = (struct text){cell.bytes + 1, cell.length - 2};
        row->cells[row->count++] = cell;
    }
}

static bool is_empty(const struct row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (row->cells[i].length)
            return false;
    return true;
}

static int read_count(const struct row *row, enum column column, const char *what, unsigned *count,
                      struct error *error)
{
    uint64_t value;
    if (!parse_unsigned(row->cells[column], &value) || value > ROOF_COUNT_LIMIT)
        return fail(error, "column %d should be the number of %s, not `%.*s`", column + 1, what,
                    TEXT_ARGUMENTS(row->cells[column]));
    *count = (unsigned)value;
    return 0;
}

static int read_figure(const struct row *row, size_t column, unsigned threads, double *figure,
                       struct error *error)
{
    struct text cell = row->cells[column];
    char digits[64];
    struct decimal value = {0};

    size_t length = cell.length < sizeof digits ? cell.length : 0;
    for (size_t i = 0; i < length; i++)
        digits[i] = (char)(cell.bytes[i] == ',' ? '.' : cell.bytes[i]);
    bool parsed = !cell.length || parse_decimal((struct text){digits, length}, &value);
    *figure = decimal_to_double(value) / threads;
    if (!parsed || *figure < 0 || !isfinite(*figure))
        return fail(error, "column %zu should be a number of %s, not `%.*s`", column + 1,
                    column < COLUMN_OPERATION ? "GB/s" : "GFLOP/s", TEXT_ARGUMENTS(cell));
    return 0;
}

static int read_figures(const struct row *row, struct roof *roof, struct error *error)
{
    double plain;
    double fused;

    for (size_t level = 0; level < LEVEL_COUNT; level++)
        if (read_figure(row, COLUMN_L1 + 2 * level, roof->threads, &roof->bandwidth[level], error))
            return -1;
    if (read_figure(row, COLUMN_OPERATION, roof->threads, &plain, error) ||
        read_figure(row, COLUMN_FMA, roof->threads, &fused, error))
        return -1;
    roof->peak = fmax(plain, fused);
    roof->lower_peak = fmin(plain, fused);
    return 0;
}

static int read_roof(struct reader *reader, const struct row *row, struct error *error)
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
    if (read_figures(row, &roof, error) || roof_date(&roof, &roofs->arena, row->cells[COLUMN_DATE], error) ||
        roof_name(&roof, &roofs->arena, reader->machine, row->cells[COLUMN_ISA], row->cells[COLUMN_PRECISION],
                  error))
        return -1;
    return roofs_put(roofs, &roof, error);
}

static int read_line(void *context, struct text line, struct error *error)
{
    struct reader *reader = context;
    struct row row;

    split_row(line, &row);
    if (is_empty(&row) || text_equals_any_case(row.cells[0], text_of("Date")))
        return 0;
    if (!text_equals_any_case(row.cells[0], text_of("Name:")))
        return read_roof(reader, &row, error);
    if (!reader->named_by_file && row.cells[1].length)
        reader->machine = row.cells[1];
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
    return roof_file_each_line(file, read_line, &reader, error);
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
        for (enum level level = 0; level < LEVEL_COUNT; level++)
            output_printf(output, ",%.4f,0", roof->bandwidth[level] * roof->threads);
        output_printf(output, ",%.4f,0,%.4f,0\n", roof->lower_peak * roof->threads,
                      roof->peak * roof->threads);
    }
}
