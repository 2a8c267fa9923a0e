#include "tdl/guess/guess.h"

#include <ctype.h>

#include "base/names.h"
#include "io/path.h"
#include "tdl/detect.h"
#include "tdl/guess/roles.h"
#include "tdl/guess/structured.h"
#include "tdl/sources/sqlite/database.h"
#include "tdl/sources/text/encoding.h"

/* A document may have much else before its records. */
enum { JSON_SAMPLE_SIZE = 1 << 20 };

struct draft {
    struct sample sample;
    struct roles roles;
    struct names names; /* of the fields; column i is number i + 1 */
    struct buffer *out;
};

static void put_string(struct buffer *out, struct text text)
{
    buffer_append_string(out, "\"");
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte == '\t')
            buffer_append_string(out, "\\t");
        else if (byte < ' ' || byte >= 0x7f)
            buffer_printf(out, "\\x%02x", byte);
        else
            buffer_printf(out, byte == '"' || byte == '\\' ? "\\%c" : "%c", byte);
    }
    buffer_append_string(out, "\"");
}

static void put_word(struct buffer *out, struct text text)
{
    size_t start = out->length;
    bool gap = false;
    for (size_t i = 0; i < text.length && i < 60; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        bool usable = byte < 0x80 && isalnum(byte) && (out->length > start || isalpha(byte));
        if (usable)
            buffer_printf(out, gap && out->length > start ? "_%c" : "%c", tolower(byte));
        gap = !usable;
    }
}

/* Not a word that means something else where a value stands, nor a name that the draft needs. */
static bool is_free(const struct draft *draft, struct text name)
{
    static const char *const taken[] = {"if", "not", "true", "false",    "missing",
                                        "in", "at",  "from", "activity", "row"};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (text_is(name, taken[i]))
            return false;
    return name.length && !names_find(&draft->names, 0, name);
}

static int name_fields(struct draft *draft)
{
    static const char *const default_names[COLUMN_ROLE_COUNT] = {"start",    "end",  "duration", "edge",
                                                                 "resource", "name", "owner"};
    struct buffer name = {0};
    int status = 0;
    for (size_t i = 0; i < draft->sample.column_count && status == 0; i++) {
        name.length = 0;
        put_word(&name, draft->sample.columns[i].header);
        for (unsigned role = 0; role < COLUMN_ROLE_COUNT && name.length == 0; role++)
            if (draft->roles.columns[role] == &draft->sample.columns[i])
                buffer_append_string(&name, default_names[role]);
        while (!name.failed && !is_free(draft, buffer_text(&name)))
            buffer_printf(&name, "%s%zu", name.length ? "_" : "column", i + 1);
        status = name.failed || !names_add(&draft->names, 0, buffer_text(&name));
    }
    buffer_release(&name);
    return status;
}

static const char *field_name(const struct draft *draft, const struct sampled_column *column)
{
    return names_text(&draft->names, (uint32_t)(column - draft->sample.columns) + 1).bytes;
}

static const char *role_field_name(const struct draft *draft, enum column_role role)
{
    return field_name(draft, draft->roles.columns[role]);
}

static void put_missing_words(const struct draft *draft)
{
    for (const char *const *word = sample_missing_words; draft->sample.has_missing_words && *word; word++)
        buffer_printf(draft->out, "%s\"%s\"%s", word == sample_missing_words ? "    missing " : ", ", *word,
                      word[1] ? "" : ";\n");
}

static void put_source(const struct draft *draft)
{
    const struct sample *sample = &draft->sample;
    struct buffer *out = draft->out;
    if (sample->source) {
        buffer_printf(out, "source %s {%s", sample->source, sample->has_missing_words ? "\n" : " ");
        put_missing_words(draft);
        buffer_append_string(out, "}\n");
        return;
    }
    bool automatic = sample->has_header && !sample->has_long_dates && sample->separator &&
                     strcmp(sample->separator, ":") != 0;
    buffer_append_string(out, "source text {\n    separator ");
    if (automatic || !sample->separator)
        buffer_append_string(out, automatic ? "auto" : "blanks");
    else
        put_string(out, text_of(sample->separator));
    buffer_printf(out, ";\n    quote \"\\\"\";\n%s", sample->has_comments ? "    comment \"#\";\n" : "");
    put_missing_words(draft);
    if (sample->has_header)
        buffer_append_string(out, "    columns from header;\n");
    else if (sample->title_lines)
        buffer_printf(out, "    skip %zu;\n", sample->title_lines);
    buffer_append_string(out, "}\n");
}

/* Numbers as large as a recent date in some unit are taken for that. */
static const char *likely_unit(const struct draft *draft)
{
    static const char *const units[] = {"seconds", "milliseconds", "microseconds", "nanoseconds"};
    struct decimal first = draft->roles.columns[COLUMN_START]->numbers[0];
    size_t unit = 0;
    while (draft->roles.columns[COLUMN_START]->kind <= KIND_DECIMAL && unit + 1 < COUNT_OF(units) &&
           decimal_compare(first, (struct decimal){2, 9 + 3 * (int32_t)unit}) > 0)
        unit++;
    return units[unit];
}

static const char *type_of(const struct draft *draft, const struct sampled_column *column)
{
    const struct sampled_column *const *columns = draft->roles.columns;
    if (column->kind == KIND_DATE || column->kind == KIND_DURATION)
        return column->kind == KIND_DATE ? "date" : "duration";
    if (column == columns[COLUMN_START] || column == columns[COLUMN_END] ||
        column == columns[COLUMN_DURATION])
        return "time";
    if (draft->sample.source && !has_role(&draft->roles, column))
        return "any";
    /* Later rows may have fractions where the sample has none. */
    return column->kind == KIND_TEXT || has_role(&draft->roles, column) ? "text" : "decimal";
}

static bool repeats_header(const struct draft *draft, const struct sampled_column *column)
{
    for (size_t i = 0; i < draft->sample.column_count; i++)
        if (&draft->sample.columns[i] != column &&
            layouts_same_name(draft->sample.columns[i].header, column->header))
            return true;
    return false;
}

static void put_field(const struct draft *draft, const struct sampled_column *column)
{
    struct buffer *out = draft->out;
    const char *name = field_name(draft, column), *type = type_of(draft, column);
    buffer_printf(out, "    %s: %s", name, type);
    if (column->date_format)
        buffer_printf(out, " \"%s\"", column->date_format);
    if (strcmp(type, "time") == 0 && column != draft->roles.columns[COLUMN_START] && column_unit(column))
        buffer_printf(out, " in %s", column_unit(column));
    if (column->has_gaps || !has_role(&draft->roles, column))
        buffer_append_string(out, " optional");
    if (draft->sample.source) {
        bool is_json = strcmp(draft->sample.source, "json") == 0;
        if (!(is_json ? text_equals : text_equals_any_case)(column->header, text_of(name))) {
            buffer_append_string(out, is_json ? " at " : " column ");
            put_string(out, column->header);
        }
    } else if (draft->sample.has_header && (!column->header.length || repeats_header(draft, column))) {
        buffer_printf(out, " column %td", column - draft->sample.columns + 1);
    } else if (draft->sample.has_header && !layouts_same_name(column->header, text_of(name))) {
        buffer_append_string(out, " column ");
        put_string(out, column->header);
    }
    buffer_append_string(out, ";\n");
}

static void put_channels(const struct draft *draft)
{
    const struct sampled_column *const *columns = draft->roles.columns;
    bool lasts = columns[COLUMN_END] || columns[COLUMN_DURATION] || columns[COLUMN_EDGE];
    buffer_printf(draft->out, "\n%s activity \"Activity\";\n", lasts ? "state" : "event");
    const char *advice = "\n# The other columns travel with each row. Make one a `counter` if it counts "
                         "work, such as FLOPs.\n";
    for (const struct sampled_column *column = draft->sample.columns;
         column < draft->sample.columns + draft->sample.column_count; column++) {
        if (has_role(&draft->roles, column))
            continue;
        buffer_printf(draft->out, "%sevent %s ", advice, field_name(draft, column));
        put_string(draft->out, column->header.length ? column->header : text_of(field_name(draft, column)));
        buffer_append_string(draft->out, ";\n");
        advice = "";
    }
}

static void spell_role(const struct draft *draft, enum column_role role, const char *fallback,
                       struct buffer *out)
{
    const struct sampled_column *column = draft->roles.columns[role];
    if (column)
        buffer_append_string(out, field_name(draft, column));
    if (!column || column->has_gaps)
        buffer_printf(out, "%s\"%s\"", column ? " ?? " : "", fallback);
}

static void put_rule(const struct draft *draft)
{
    const struct sampled_column *const *columns = draft->roles.columns;
    struct buffer *out = draft->out, label = {0}, place = {0};
    spell_role(draft, COLUMN_LABEL, "row", &label);
    buffer_append_string(&place, columns[COLUMN_PARENT] ? "thread(" : "");
    spell_role(draft, COLUMN_PLACE, "main", &place);
    if (columns[COLUMN_PARENT]) {
        buffer_append_string(&place, ", process(");
        spell_role(draft, COLUMN_PARENT, "main", &place);
        buffer_append_string(&place, "))");
    }
    const char *what = buffer_string(&label), *where = buffer_string(&place),
               *when = role_field_name(draft, COLUMN_START);
    buffer_append_string(out, "on row {\n");

    for (unsigned role = COLUMN_START; role <= COLUMN_DURATION; role++)
        if (columns[role] && columns[role]->has_gaps)
            buffer_printf(draft->out,
                          "    if %s is missing { ignore \"rows have no time, and are left out\"; stop; }\n",
                          role_field_name(draft, role));
    for (const struct sampled_column *column = draft->sample.columns;
         column < draft->sample.columns + draft->sample.column_count; column++)
        if (!has_role(&draft->roles, column))
            buffer_printf(draft->out, "    attach %s = %s;\n", field_name(draft, column),
                          field_name(draft, column));

    if (columns[COLUMN_EDGE]) {
        buffer_printf(out, "    if %s == ", role_field_name(draft, COLUMN_EDGE));
        put_string(out, draft->roles.entering);
        buffer_printf(out,
                      " {\n        push activity = %s in %s at %s;\n    } else {\n        pop activity in %s "
                      "at %s;\n    }\n",
                      what, where, when, where, when);
    } else if (columns[COLUMN_END] || columns[COLUMN_DURATION]) {
        buffer_printf(out, "    interval activity = %s in lanes(%s%s) from %s %s %s;\n", what, where,
                      columns[COLUMN_PLACE] ? ", true" : "", when, columns[COLUMN_END] ? "to" : "for",
                      role_field_name(draft, columns[COLUMN_END] ? COLUMN_END : COLUMN_DURATION));
    } else {
        buffer_printf(out, "    point activity = %s in %s at %s;\n", what, where, when);
    }
    buffer_append_string(out, "}\n");
    out->failed |= label.failed || place.failed;
    buffer_release(&label);
    buffer_release(&place);
}

static void put_record(const struct draft *draft)
{
    const struct sample *sample = &draft->sample;
    struct buffer *out = draft->out;
    bool is_table = sample->source && strcmp(sample->source, "sqlite") == 0;
    if (sample->has_other_places)
        buffer_printf(out, "\n# For the records of another %s, name it after the file.",
                      is_table ? "table" : "path");
    buffer_append_string(out, "\nrecord row ");
    if (sample->source && (is_table || !text_is(sample->place, "."))) {
        buffer_append_string(out, is_table ? "from " : "at ");
        put_string(out, sample->place);
        buffer_append_string(out, " ");
    }
    buffer_append_string(out, "{\n");
    for (size_t i = 0; i < sample->column_count; i++)
        put_field(draft, &sample->columns[i]);
    buffer_append_string(out, "}\n\n");
}

static void put_draft(const struct draft *draft, const char *path)
{
    struct buffer *out = draft->out;
    const char *file = path ? path_name(path) : "";
    buffer_append_string(out, "tdl 1;\nformat my_");
    size_t length = out->length;
    put_word(out, (struct text){file, strcspn(file, ".")});
    buffer_printf(out, "%s \"A draft by travert tdl guess\";\n\n", out->length == length ? "table" : "");
    put_source(draft);

    const struct sampled_column *start = draft->roles.columns[COLUMN_START];
    if (column_unit(start))
        buffer_printf(draft->out, "clock %s;\n", column_unit(start));
    else
        buffer_printf(draft->out, "clock %s assumed;   # a guess: name the true unit, and drop `assumed`\n",
                      likely_unit(draft));

    put_channels(draft);
    put_record(draft);
    put_rule(draft);
}

static int draft_from(struct draft *draft, const char *path, struct error *error)
{
    roles_find(&draft->sample, &draft->roles);
    if (!draft->roles.columns[COLUMN_START])
        return fail(error, "no column holds times: numbers, dates such as 2024-02-01T12:00:00, or h:mm:ss");
    if (name_fields(draft))
        return fail_memory(error);
    put_draft(draft, path);
    return 0;
}

/* The sample points into the evidence. */
static int sample_input(struct input *input, const char *place, const struct run *run,
                        struct evidence *evidence, struct sample *sample, struct error *error)
{
    struct text head;
    if (input_peek(input, HEAD_SIZE, &head, error) || evidence_set_head(evidence, head, error))
        return -1;
    if (database_is_recognised(head))
        return sample_database(sample, input, run, place, error);
    struct text text = buffer_text(&evidence->text);
    if (looks_like_json(text)) {
        if (input_peek(input, JSON_SAMPLE_SIZE, &head, error))
            return -1;
        evidence->text.length = 0;
        recode_head(head, &evidence->text);
        return sample_json(sample, buffer_text(&evidence->text), place, error)
                   ? fail_at(error, "%s", input_name(input))
                   : 0;
    }
    if (text_starts_with(text_trim(text), text_of("<")) && memchr(text.bytes, '>', text.length))
        return fail(error, "%s: no draft is made of XML; see STRUCTURED SOURCES in travert-tdl(5)",
                    input_name(input));
    if (place)
        return fail_usage(error, "%s: is neither JSON nor a database, and so has no '%s'", input_name(input),
                          place);
    /* The last line of a longer file is cut short. */
    while (head.length >= HEAD_SIZE && text.length && text.bytes[text.length - 1] != '\n')
        text.length--;
    return sample_take(sample, text, error) ? fail_at(error, "%s", input_name(input)) : 0;
}

int guess_description(struct input *input, const char *place, const struct run *run, struct buffer *out,
                      struct error *error)
{
    struct evidence evidence = {0};
    struct draft draft = {.out = out};
    int status = sample_input(input, place, run, &evidence, &draft.sample, error);
    if (status == 0 && draft_from(&draft, input_path(input), error))
        status = fail_at(error, "%s", input_name(input));
    names_release(&draft.names);
    sample_release(&draft.sample);
    evidence_release(&evidence);
    return status;
}
