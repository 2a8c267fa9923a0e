#include "formats/paraver/write/printer.h"

#include <stdlib.h>

#include "base/digits.h"
#include "base/job_queue.h"
#include "base/number.h"
#include "formats/paraver/write/lines.h"

enum {
    /* No record's text is more than so many times its size. */
    TEXT_GROWTH = 6,
    TEXT_SLACK = 256,
    JOB_MEMORY = 1 << 20,
    EIGHT_DIGITS = 100000000,
};

/* Texts that repeat are printed once, and copied at a fixed size. */
struct row_text {
    char bytes[31]; /* ":application:task:thread:" */
    uint8_t length;
};

struct type_text {
    char bytes[15]; /* ":type:" */
    uint8_t length;
};

/* Nearby times share all but their last eight digits. */
struct clock {
    int64_t base;
    char bytes[NUMBER_ROOM];
    size_t length;
};

struct print_job {
    struct job job;
    const struct printer *printer;
    struct batch block, text;
    int status;
    struct error error;
};

struct printer {
    struct output *output;
    struct row_text *rows;
    struct type_text *types;
    struct census *census;
    struct job_queue jobs;
};

static NEVER_INLINE char *print_distant_time(char *out, struct clock *clock, int64_t time)
{
    if (time < EIGHT_DIGITS)
        return print_integer(out, time);
    clock->base = time - time % EIGHT_DIGITS;
    clock->length = (size_t)(print_integer(clock->bytes, time / EIGHT_DIGITS) - clock->bytes);
    return print_integer(out, time);
}

static ALWAYS_INLINE char *print_time(char *out, struct clock *clock, int64_t time)
{
    uint64_t rest = (uint64_t)time - (uint64_t)clock->base;
    if (UNLIKELY(rest >= EIGHT_DIGITS))
        return print_distant_time(out, clock, time);
    memcpy(out, clock->bytes, 16);
    return digits_print_8(out + clock->length, (uint32_t)rest);
}

/* As print_unsigned, with no call for up to eight digits. */
static ALWAYS_INLINE char *print_count(char *out, uint64_t number)
{
    if (number < 10) {
        *out = (char)('0' + number);
        return out + 1;
    }
    return LIKELY(number < EIGHT_DIGITS) ? digits_print_leading(out, (uint32_t)number)
                                         : print_large(out, number);
}

static ALWAYS_INLINE char *print_field(char *out, int64_t number)
{
    *out = ':';
    return LIKELY(number >= 0) ? print_count(out + 1, (uint64_t)number) : print_integer(out + 1, number);
}

/* ":cpu:application:task:thread:time" */
static ALWAYS_INLINE char *print_place(char *out, const struct row_text *row, uint32_t cpu,
                                       struct clock *clock, int64_t time)
{
    *out = ':';
    out = print_count(out + 1, cpu);
    memcpy(out, row, sizeof *row);
    return print_time(out + row->length, clock, time);
}

static char *print_message(char *out, const struct row_text *rows, const struct line *line,
                           struct clock *clock)
{
    const struct line_message *message = (const struct line_message *)(line + 1);
    *out = '3';
    out = print_place(out + 1, &rows[line->row], line->cpu, clock, line->time);
    *out = ':';
    out = print_time(out + 1, clock, message->physical_send);
    out = print_place(out, &rows[message->row], message->cpu, clock, message->logical_receive);
    *out = ':';
    out = print_time(out + 1, clock, message->physical_receive);
    out = print_field(out, message->size);
    out = print_field(out, message->tag);
    *out = '\n';
    return out + 1;
}

static ALWAYS_INLINE char *print_state(char *out, const struct row_text *row, const struct line *line,
                                       struct clock *clock)
{
    *out = '1';
    out = print_place(out + 1, row, line->cpu, clock, line->time);
    *out = ':';
    out = print_time(out + 1, clock, line->end);
    *out = ':';
    out = print_count(out + 1, line->state);
    *out = '\n';
    return out + 1;
}

static ALWAYS_INLINE char *print_pairs(char *out, const struct type_text *types, const struct line_pair *pair,
                                       size_t count, _Atomic uint64_t *cells, const uint32_t *columns)
{
    for (const struct line_pair *end = pair + count; pair < end; pair++) {
        const struct type_text *type = &types[pair->type];
        census_note_number(&cells[columns[pair->type]], pair->value);
        memcpy(out, type, sizeof *type);
        out += type->length;
        if (LIKELY(pair->value >= 0) || pair->is_unsigned)
            out = print_count(out, (uint64_t)pair->value);
        else
            out = print_integer(out, pair->value);
    }
    *out = '\n';
    return out + 1;
}

static void print_block(struct job *job)
{
    struct print_job *print = (struct print_job *)job;
    const struct row_text *rows = print->printer->rows;
    const struct type_text *types = print->printer->types;
    const struct census census = *print->printer->census;
    struct clock clock = {.base = INT64_MIN};
    char *out = print->text.bytes;
    const char *at = print->block.bytes;
    for (const char *end = at + print->block.length; at < end;) {
        const struct line *line = (const struct line *)at;
        _Atomic uint64_t *cells = census_row(&census, line->row);
        CLAIM_AHEAD(out);
        if (line->pair_count == MESSAGE_FOLLOWS) {
            const struct line_message *message = (const struct line_message *)(at + sizeof *line);
            census_note_message(&census, line->row, message->row, message->size);
            out = print_message(out, rows, line, &clock);
            at += sizeof *line + sizeof(struct line_message);
            continue;
        }
        at += sizeof *line;
        if (line->end > line->time) {
            census_note_state(cells, line->state);
            out = print_state(out, &rows[line->row], line, &clock);
        }
        if (line->pair_count) {
            *out = '2';
            out = print_place(out + 1, &rows[line->row], line->cpu, &clock, line->time);
            out = print_pairs(out, types, (const struct line_pair *)at, line->pair_count, cells,
                              census.columns);
            at += line->pair_count * sizeof(struct line_pair);
        }
    }
    print->text.length = (size_t)(out - print->text.bytes);
}

/* Writes ":a:b:" and gives its length. */
static uint8_t print_between_colons(char *bytes, const uint32_t *numbers, size_t count)
{
    char text[4 * NUMBER_ROOM];
    char *end = text;
    for (size_t i = 0; i < count; i++)
        end = print_field(end, numbers[i]);
    *end++ = ':';
    memcpy(bytes, text, (size_t)(end - text));
    return (uint8_t)(end - text);
}

struct printer *printer_create(const struct rows *rows, const struct legend *legend, struct census *census,
                               struct output *output, struct run *run, struct error *error)
{
    size_t wanted = run->threads > 1 ? 4 * (size_t)run->threads : 1;
    size_t affordable = run_share(run, SHARE_PRINTING) / JOB_MEMORY + 1;
    struct printer *printer = calloc(1, sizeof *printer);
    if (printer) {
        printer->output = output;
        printer->census = census;
        printer->rows = calloc(rows->count + 1, sizeof *printer->rows);
        printer->types = calloc(legend->type_count, sizeof *printer->types);
    }
    if (!printer || !printer->rows || !printer->types ||
        job_queue_init(&printer->jobs, run->workers, wanted < affordable ? wanted : affordable,
                       sizeof(struct print_job))) {
        printer_destroy(printer);
        fail_memory(error);
        return NULL;
    }
    for (uint32_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        uint32_t numbers[] = {row->application, row->task, row->thread};
        printer->rows[i].length = print_between_colons(printer->rows[i].bytes, numbers, COUNT_OF(numbers));
    }
    for (uint32_t i = 0; i < legend->type_count; i++)
        printer->types[i].length = print_between_colons(printer->types[i].bytes, &legend->types[i].number, 1);
    return printer;
}

static void release_print_job(struct job *job)
{
    batch_release(&((struct print_job *)job)->block);
    batch_release(&((struct print_job *)job)->text);
}

void printer_destroy(struct printer *printer)
{
    if (!printer)
        return;
    job_queue_release(&printer->jobs, release_print_job);
    free(printer->rows);
    free(printer->types);
    free(printer);
}

/* As a step of the job, it most often runs on the core that has the text in its cache. */
static void write_block(struct job *job)
{
    struct print_job *print = (struct print_job *)job;
    if (print->text.length)
        output_write(print->printer->output, print->text.bytes, print->text.length);
    print->status = output_check(print->printer->output, &print->error);
}

static int collect_block(struct printer *printer, struct error *error)
{
    const struct print_job *print = job_queue_collect(&printer->jobs);
    if (print->status)
        *error = print->error;
    return print->status;
}

int printer_add(struct printer *printer, struct batch *block, struct error *error)
{
    if (job_queue_is_full(&printer->jobs) && collect_block(printer, error))
        return -1;
    struct print_job *print = job_queue_vacant(&printer->jobs);
    print->printer = printer;
    print->text.length = 0;
    size_t room = TEXT_GROWTH * block->length + TEXT_SLACK;
    if (print->text.capacity < room && batch_grow(&print->text, room))
        return fail_memory(error);
    batch_swap(&print->block, block);
    job_queue_submit_steps(&printer->jobs, print_block, write_block);
    return 0;
}

int printer_finish(struct printer *printer, struct error *error)
{
    while (printer->jobs.count > 0)
        if (collect_block(printer, error))
            return -1;
    return output_check(printer->output, error);
}
