#include "tdl/sources/text/header.h"

#include "base/digits.h"
#include "base/escape.h"
#include "tdl/sources/text/convert.h"

const char *const header_separators[] = {",", ";", "\t", "|", NULL};

struct candidate {
    const char *separator;
    const char *begin, *end;
    const struct record_plan *plan;
    size_t score; /* a complete match beats any other, then named fields count, then cells */
    size_t found;
    bool complete;
};

struct search {
    struct layouts *layouts;
    struct text sample;
    struct settings settings;
    bool unit_assumed;
    struct scratch scratch;
    struct candidate best;
};

struct column *header_split(const struct notation *notation, const char **at, const char *limit,
                            struct scratch *scratch, size_t *count)
{
    struct notation single = *notation;
    struct record_extent extent = {limit, 1, true};
    struct error unused;
    single.continuation = NULL;
    if (lines_measure(&single, NULL, *at, limit, &extent, &unused))
        return NULL;
    struct cell_cursor cursor = {*at, extent.end - (extent.end > *at && extent.end[-1] == '\r')};
    size_t room = (size_t)(cursor.end - cursor.at) + 1;
    room = room < HEADER_COLUMN_LIMIT ? room : HEADER_COLUMN_LIMIT;
    struct column *columns = scratch_take(scratch, room * sizeof *columns);
    *at = extent.end < limit ? extent.end + 1 : limit;
    /* A header is sometimes written as a comment. */
    if (notation->comment.length &&
        text_starts_with((struct text){cursor.at, (size_t)(cursor.end - cursor.at)}, notation->comment))
        cursor.at += notation->comment.length;
    struct text cell;
    for (*count = 0;
         columns && *count < room && lines_next_cell(notation, &cursor, scratch, &cell) != CELL_NONE;
         ++*count)
        columns[*count] = (struct column){text_trim(cell), text_of("")};
    return columns;
}

static void score_candidate(struct search *search, struct candidate candidate, const struct column *columns,
                            size_t count)
{
    const struct source_plan *source = search->layouts->source;
    for (const struct record_plan *plan = source->records; plan < source->records + source->record_count;
         plan++) {
        size_t found = 0;
        if (plan->pattern || plan->declaration->is_declared)
            continue;
        for (size_t i = 0; i < plan->field_count; i++)
            found += layouts_find_column(&plan->fields[i], columns, count, search->settings) >= 0;
        candidate.plan = plan;
        candidate.found = found;
        candidate.complete = found && !layouts_lacking(plan, columns, count, search->settings);
        candidate.score = (size_t)candidate.complete << 30 | found << 16 | (candidate.complete ? 0 : count);
        if (candidate.score > search->best.score)
            search->best = candidate;
    }
}

static void use_separator(struct layouts *layouts, const char *separator)
{
    notation_init(&layouts->notation, layouts->notation.syntax, separator, layouts->source->continuation);
}

static int try_separator(struct search *search, const char *separator)
{
    const char *at = search->sample.bytes, *limit = at + search->sample.length;
    use_separator(search->layouts, separator);
    for (int line = 0; line < HEADER_LINE_LIMIT && at < limit; line++) {
        struct candidate candidate = {.separator = separator, .begin = at};
        size_t count = 0;
        scratch_rewind(&search->scratch, 0);
        const struct column *columns =
            header_split(&search->layouts->notation, &at, limit, &search->scratch, &count);
        if (!columns)
            return -1;
        candidate.end = at;
        score_candidate(search, candidate, columns, count);
    }
    return 0;
}

static int find_best_header(struct search *search)
{
    const struct source_syntax *syntax = search->layouts->notation.syntax;
    if (!syntax->finds_separator)
        return try_separator(search, syntax->separator);
    for (const char *const *separator = header_separators; *separator; separator++)
        if (try_separator(search, *separator))
            return -1;
    return search->best.complete ? 0 : try_separator(search, NULL);
}

static bool is_numeric(const struct field_plan *field)
{
    return field->kind == KIND_DECIMAL || field->kind == KIND_TIME || field->kind == KIND_DURATION;
}

/* What the first rows show. */
struct conventions {
    unsigned marks;  /* a bit for each decimal_mark seen */
    unsigned orders; /* the date_orders that suit every date */
    /* Of the times. Instants are those in a column that must be there. */
    bool plain, spelled, two_parts, two_part_instants, no_time_of_day, day_numbers, no_day_number;
    bool has_row;
};

/* The years 1970 to 2099, as a spreadsheet numbers their days. */
enum { FIRST_DAY_NUMBER = 25569, LAST_DAY_NUMBER = 73050, TRIED_ROWS = 5 };

static void observe_time(const struct field_plan *field, struct text text, struct conventions *conventions)
{
    size_t digits = 0;
    int whole = 0;
    for (; digits < text.length && digits < 8 && is_digit(text.bytes[digits]); digits++)
        whole = 10 * whole + text.bytes[digits] - '0';
    bool is_instant = field->kind == KIND_TIME && !field->syntax->optional;
    if (convert_is_plain(text) && field->kind != KIND_DATE && !field->syntax->unit.unit) {
        conventions->plain = true;
        conventions->day_numbers |= is_instant;
        conventions->no_day_number |= is_instant && (whole < FIRST_DAY_NUMBER || whole > LAST_DAY_NUMBER);
        return;
    }
    conventions->spelled |= digits > 0 || text.length > 8; /* and not a word for a missing value */
    if (field->kind == KIND_TIME && convert_has_two_parts(text)) {
        conventions->two_parts = true;
        conventions->two_part_instants |= is_instant;
        conventions->no_time_of_day |= whole > 24;
    } else if (digits + 4 < text.length && text.bytes[digits] == ':' && text.bytes[digits + 3] == '.') {
        conventions->no_time_of_day = true; /* only seconds have a fraction */
    }
}

/* Whether the row suits the fields that must be there. */
static bool observe_row(const struct search *search, const struct column *header, size_t header_count,
                        const struct column *cells, size_t count, struct conventions *conventions)
{
    const struct record_plan *plan = search->best.plan;
    bool suits = true;
    for (const struct field_plan *field = plan->fields; field < plan->fields + plan->field_count; field++) {
        if (!is_numeric(field) && field->kind != KIND_DATE)
            continue;
        ptrdiff_t column = layouts_find_column(field, header, header_count, search->settings);
        struct text text = column >= 0 && (size_t)column < count ? cells[column].name : text_of("");
        struct cell value;
        enum fault fault = convert_cell(&search->layouts->notation, field, text, &value);
        suits &= field->syntax->optional || (fault != FAULT_TYPE && fault != FAULT_EMPTY);
        if (field->syntax->kind != KIND_DECIMAL)
            observe_time(field, text, conventions);
        if (field->kind == KIND_DATE)
            continue;
        unsigned orders = date_orders(text);
        conventions->orders &= orders ? orders : ~0U;
        conventions->marks |= 1U << convert_find_mark(text);
    }
    return suits;
}

static int observe_conventions(struct search *search, const struct column *header, size_t header_count,
                               struct conventions *conventions)
{
    const char *at = search->best.end, *limit = search->sample.bytes + search->sample.length;
    size_t mark = scratch_mark(&search->scratch), count = 0;
    for (int line = 0; line < 10 * HEADER_LINE_LIMIT && at < limit; line++) {
        scratch_rewind(&search->scratch, mark);
        const struct column *cells =
            header_split(&search->layouts->notation, &at, limit, &search->scratch, &count);
        if (!cells)
            return -1;
        bool suits = observe_row(search, header, header_count, cells, count, conventions);
        conventions->has_row |= suits && line < TRIED_ROWS;
    }
    return 0;
}

/* Semicolons come with decimal commas, so there 1,234 is taken for one unless a point says otherwise. */
static void adopt_conventions(struct notation *notation, struct conventions conventions,
                              struct header *header)
{
    bool unproven =
        text_is(notation->separator, ";") && !(conventions.marks & (1U << MARK_POINT | 1U << MARK_COMMA));
    bool likely = unproven && conventions.marks >> MARK_MAYBE_COMMA & 1;
    notation->decimal_comma = notation->regional_numbers && (conventions.marks >> MARK_COMMA & 1 || likely);
    if (likely)
        header->doubt = "in numbers such as 1,234 the comma is taken to stand before decimals";
    else if (unproven && conventions.marks >> MARK_MAYBE_POINT & 1)
        header->doubt = "in numbers such as 1.234 the point is taken to stand before decimals, not thousands";
    if (conventions.orders == DATE_ORDER_DAY_FIRST || conventions.orders == DATE_ORDER_MONTH_FIRST)
        notation->date_order = (enum date_order)conventions.orders;
}

/* Only a description that does not know its unit leaves a doubt about 10:30. */
static int adopt_time_conventions(const struct search *search, struct conventions conventions,
                                  struct header *header, struct error *error)
{
    struct notation *notation = &search->layouts->notation;
    const char *times = settings_find(search->settings, text_of("set"), text_of("times"));
    if (!search->unit_assumed)
        return 0;
    if (times) {
        notation->hours_first = strcmp(times, "h:mm") == 0;
        notation->day_numbers = strcmp(times, "days") == 0;
        if (!notation->hours_first && !notation->day_numbers && strcmp(times, "m:ss") != 0)
            return fail_usage(error, "--set times takes h:mm, m:ss or days");
    } else if (conventions.two_parts) {
        notation->hours_first = conventions.two_part_instants && !conventions.no_time_of_day;
        header->time_doubt = notation->hours_first ? "times such as 10:30 are taken as hours and minutes; "
                                                     "for minutes and seconds give --set times=m:ss"
                                                   : "times such as 10:30 are taken as minutes and seconds; "
                                                     "for hours and minutes give --set times=h:mm";
    }
    header->needs_unit = !notation->day_numbers && (conventions.plain || !conventions.spelled);
    header->may_be_days = conventions.day_numbers && !conventions.no_day_number;
    return 0;
}

static int adopt_date_setting(struct notation *notation, struct settings settings, struct error *error)
{
    const char *order = settings_find(settings, text_of("set"), text_of("dates"));
    if (!order)
        return 0;
    if (strcmp(order, "day-first") != 0 && strcmp(order, "month-first") != 0)
        return fail_usage(error, "--set dates takes day-first or month-first");
    notation->date_order = *order == 'd' ? DATE_ORDER_DAY_FIRST : DATE_ORDER_MONTH_FIRST;
    return 0;
}

static int refuse_lacking(const struct search *search, const struct column *columns, size_t count,
                          struct error *error)
{
    const struct record_plan *plan = search->best.plan;
    const struct field_plan *field = layouts_lacking(plan, columns, count, search->settings);
    const struct field_syntax *syntax = field ? field->syntax : plan->fields->syntax;
    const char *name = syntax->name ? syntax->name : "_";
    struct buffer list = {0};
    for (size_t i = 0; i < count && list.length < 600; i++) {
        buffer_append_string(&list, i ? ", " : "");
        escape_terminal(&list, (struct text){columns[i].name.bytes,
                                             columns[i].name.length < 60 ? columns[i].name.length : 60});
    }
    fail(error, "the header has no column for `%s`; it has: %s. Choose one with --column %s=HEADER (%s:%u)",
         name, buffer_string(&list), name, syntax->place.script->name, syntax->place.line);
    buffer_release(&list);
    return -1;
}

static int refuse_repeats(const struct search *search, const struct column *columns, size_t count,
                          struct error *error)
{
    const struct record_plan *plan = search->best.plan;
    for (const struct field_plan *field = plan->fields; field < plan->fields + plan->field_count; field++) {
        const char *name = field->syntax->name;
        ptrdiff_t found = layouts_find_column(field, columns, count, search->settings);
        bool numbered = field->syntax->columns && field->syntax->columns->literal.kind != CELL_TEXT;
        if (found < 0 || !name || numbered ||
            settings_find(search->settings, text_of("column"), text_of(name)))
            continue;
        for (size_t other = (size_t)found + 1; other < count; other++)
            if (text_equals(columns[other].name, columns[found].name))
                return fail(error,
                            "columns %td and %zu have the same header; choose one with --column %s=NUMBER",
                            found + 1, other + 1, name);
    }
    return 0;
}

static int refuse_unknown_settings(const struct search *search, struct error *error)
{
    const struct source_plan *source = search->layouts->source;
    for (size_t index = 0; index < search->settings.count; index++) {
        const struct read_setting *setting = &search->settings.items[index];
        bool known = strcmp(setting->option, "column") != 0 || source->declaration->name;
        for (const struct record_plan *plan = source->records; plan < source->records + source->record_count;
             plan++)
            for (size_t i = 0; i < plan->field_count; i++)
                known |= plan->fields[i].syntax->name && plan->fields[i].kind != KIND_OTHERS &&
                         settings_find((struct settings){setting, 1}, text_of("column"),
                                       text_of(plan->fields[i].syntax->name));
        if (!known)
            return fail_usage(error, "--column %s names no field of the description; write FIELD=HEADER",
                              setting->text);
    }
    return 0;
}

static void count_lines(const struct search *search, struct header *header)
{
    const struct notation *notation = &search->layouts->notation;
    for (const char *at = search->sample.bytes; at < search->best.end; header->lines++) {
        const char *end = memchr(at, '\n', (size_t)(search->best.end - at) + 1);
        struct text line = {at, (size_t)(end - at)};
        bool comment = notation->comment.length && text_starts_with(line, notation->comment);
        header->titles += at < search->best.begin && !comment && !text_starts_with(line, text_of("sep=")) &&
                          !lines_at_end(notation, (struct cell_cursor){at, end});
        at = end + 1;
    }
    header->size = (size_t)(search->best.end - search->sample.bytes);
}

static int copy_to_layouts(struct layouts *layouts, struct text *text)
{
    text->bytes = arena_copy(&layouts->arena, *text);
    return text->bytes ? 0 : -1;
}

static int adopt_header(struct search *search, struct header *header, struct error *error)
{
    struct layouts *layouts = search->layouts;
    const char *at = search->best.begin;
    size_t count = 0;
    count_lines(search, header);
    header->named_fields = search->best.found;
    struct column *columns =
        header_split(&layouts->notation, &at, search->best.end, &search->scratch, &count);
    if (!columns)
        return fail_memory(error);
    if (!search->best.complete)
        return refuse_lacking(search, columns, count, error);
    if (refuse_repeats(search, columns, count, error))
        return -1;
    layouts->header =
        text_trim((struct text){search->best.begin, (size_t)(search->best.end - search->best.begin)});
    struct conventions conventions = {.orders = ~0U};
    int status = copy_to_layouts(layouts, &layouts->header) ||
                 observe_conventions(search, columns, count, &conventions);
    adopt_conventions(&layouts->notation, conventions, header);
    header->has_row = conventions.has_row;
    if (adopt_date_setting(&layouts->notation, search->settings, error) ||
        adopt_time_conventions(search, conventions, header, error))
        return -1;
    for (size_t i = 0; i < count && status == 0; i++)
        status = copy_to_layouts(layouts, &columns[i].name);
    return status ? fail_memory(error) : layouts_finish(layouts, columns, count, search->settings, error);
}

static int search_header(struct search *search, struct header *header, struct error *error)
{
    struct layouts *layouts = search->layouts;
    if (refuse_unknown_settings(search, error))
        return -1;
    if (find_best_header(search))
        return fail_memory(error);
    if (search->best.plan)
        use_separator(layouts, search->best.separator);
    bool optional = layouts->notation.syntax->header == HEADER_OPTIONAL;
    if (search->best.complete || (search->best.plan && search->best.plan->field_count && !optional))
        return adopt_header(search, header, error);
    return layouts_finish(layouts, NULL, 0, search->settings, error);
}

int header_read(struct layouts *layouts, bool unit_assumed, struct text sample, struct settings settings,
                struct header *header, struct error *error)
{
    struct search search = {
        .layouts = layouts, .sample = sample, .settings = settings, .unit_assumed = unit_assumed};
    *header = (struct header){.needs_unit = true};
    int status = search_header(&search, header, error);
    scratch_release(&search.scratch);
    return status;
}
