#include "base/report.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/names.h"

/* Kinds may quote a trace, so their number is bounded. */
enum { KIND_LIMIT = 1000, LEVEL_COUNT = FINDING_REPAIRED + 1 };

struct report {
    pthread_mutex_t lock;
    struct names kinds; /* scoped by level, and numbered as `findings` */
    struct arena places;
    struct finding findings[KIND_LIMIT];
    /* What found no room still counts, and still fails a strict run. */
    struct finding others[LEVEL_COUNT];
};

struct report *report_create(void)
{
    struct report *report = calloc(1, sizeof *report);
    if (!report)
        return NULL;
    if (pthread_mutex_init(&report->lock, NULL)) {
        free(report);
        return NULL;
    }
    report->others[FINDING_NOTE] =
        (struct finding){.level = FINDING_NOTE, .what = "further notes are not shown"};
    report->others[FINDING_LEFT_OUT] =
        (struct finding){.level = FINDING_LEFT_OUT, .what = "things of further kinds were left out"};
    report->others[FINDING_REPAIRED] =
        (struct finding){.level = FINDING_REPAIRED, .what = "faults of further kinds were repaired"};
    return report;
}

void report_destroy(struct report *report)
{
    if (!report)
        return;
    pthread_mutex_destroy(&report->lock);
    names_release(&report->kinds);
    arena_release(&report->places);
    free(report);
}

static struct finding *find_kind(struct report *report, enum finding_level level, const char *what)
{
    struct names *kinds = &report->kinds;
    struct text text = text_of(what);
    uint32_t number =
        kinds->count < KIND_LIMIT ? names_add(kinds, level, text) : names_find(kinds, level, text);
    bool is_routine = level >= ROUTINE_NOTE;
    level = is_routine ? level - ROUTINE_NOTE : level;
    if (!number)
        return &report->others[level];
    struct finding *finding = &report->findings[number - 1];
    finding->level = level;
    finding->is_routine = is_routine;
    finding->what = names_text(kinds, number).bytes;
    return finding;
}

void report_count(struct report *report, enum finding_level level, const char *what, uint64_t count,
                  const char *place, ...)
{
    if (!report || count == 0)
        return;
    pthread_mutex_lock(&report->lock);
    struct finding *finding = find_kind(report, level, what);
    finding->count += count;
    if (place && finding->place_count < FINDING_PLACES) {
        va_list arguments;
        va_start(arguments, place);
        char *text = arena_vprintf(&report->places, place, arguments);
        va_end(arguments);
        if (text)
            finding->places[finding->place_count++] = text;
    }
    pthread_mutex_unlock(&report->lock);
}

PRINTF_LIKE(3, 0)
static void add_note(struct report *report, enum finding_level level, const char *format, va_list arguments)
{
    if (!report)
        return;
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    const char *what = buffer_string(&text);

    pthread_mutex_lock(&report->lock);
    struct finding *others = &report->others[FINDING_NOTE];
    if (text.failed || find_kind(report, level, what) == others)
        others->count++;
    pthread_mutex_unlock(&report->lock);
    buffer_release(&text);
}

void report_note(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(report, FINDING_NOTE, format, arguments);
    va_end(arguments);
}

void report_routine_note(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(report, ROUTINE_NOTE, format, arguments);
    va_end(arguments);
}

void report_add(struct report *report, const struct report *later)
{
    const struct finding *added = NULL;
    for (size_t i = 0; report && (added = report_finding(later, i)); i++) {
        pthread_mutex_lock(&report->lock);
        struct finding *finding =
            find_kind(report, added->level + (added->is_routine ? ROUTINE_NOTE : 0), added->what);
        finding->count += added->count;
        for (size_t j = 0; j < added->place_count && finding->place_count < FINDING_PLACES; j++) {
            finding->places[finding->place_count] = arena_copy(&report->places, text_of(added->places[j]));
            finding->place_count += finding->places[finding->place_count] != NULL;
        }
        pthread_mutex_unlock(&report->lock);
    }
}

const struct finding *report_finding(const struct report *report, size_t index)
{
    if (!report)
        return NULL;
    if (index < report->kinds.count)
        return &report->findings[index];
    index -= report->kinds.count;
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        if (report->others[level].count && index-- == 0)
            return &report->others[level];
    }
    return NULL;
}
