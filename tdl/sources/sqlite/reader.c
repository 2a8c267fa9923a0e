#include "tdl/sources/sqlite/reader.h"

#include <sqlite3.h>
#include <stdlib.h>

#include "base/array.h"
#include "tdl/sources/sqlite/database.h"
#include "tdl/sources/structured/extractor.h"

struct sqlite_source {
    struct structure_reader reader;
    struct extractor *extractor;
    const struct source_plan *source;
    const char *name;
    struct database database;

    size_t next_record, end_record;
    sqlite3_stmt *statement;
    struct buffer label;
    struct text *keys;                /* of the statement's columns, as the description spells them */
    const struct path_node **members; /* for each, from the first row on */
    size_t key_count, key_capacity, member_capacity;
    struct arena arena;
};

static bool is_query(struct text from)
{
    from = text_trim(from);
    size_t length = strcspn(from.bytes, " \t\r\n(*");
    struct text word = {from.bytes, length};
    return length < from.length &&
           (text_equals_any_case(word, text_of("select")) || text_equals_any_case(word, text_of("with")) ||
            text_starts_with(word, text_of("--")));
}

static void put_identifier(struct buffer *sql, struct text name)
{
    buffer_append_string(sql, "\"");
    for (size_t i = 0; i < name.length; i++)
        buffer_printf(sql, name.bytes[i] == '"' ? "%c\"" : "%c", name.bytes[i]);
    buffer_append_string(sql, "\"");
}

/* As a subquery, it can only be a `select`, and the columns that no field takes are not computed. */
static sqlite3_stmt *prepare_select(struct sqlite_source *sqlite, const char *columns, struct text from,
                                    struct error *error)
{
    struct buffer sql = {0};
    buffer_printf(&sql, "select %s from ", columns);
    if (is_query(from)) {
        from = text_trim(from);
        from.length -= text_ends_with(from, text_of(";"));
        buffer_printf(&sql, "(%.*s\n)", TEXT_ARGUMENTS(from));
    } else {
        put_identifier(&sql, from);
    }
    sqlite3_stmt *statement = database_prepare(&sqlite->database, buffer_string(&sql), error);
    buffer_release(&sql);
    return statement;
}

static int select_column(struct sqlite_source *sqlite, struct buffer *columns, struct text name,
                         struct text key, struct error *error)
{
    for (size_t i = 0; i < sqlite->key_count; i++)
        if (text_equals(sqlite->keys[i], key))
            return 0;
    const char *copy = arena_copy(&sqlite->arena, key);
    if (!copy || ARRAY_RESERVE(sqlite->keys, sqlite->key_capacity, sqlite->key_count + 1) ||
        ARRAY_RESERVE(sqlite->members, sqlite->member_capacity, sqlite->key_count + 1))
        return fail_memory(error);
    buffer_append_string(columns, sqlite->key_count ? ", " : "");
    put_identifier(columns, name);
    sqlite->keys[sqlite->key_count++] = (struct text){copy, key.length};
    return 0;
}

static struct text column_name(sqlite3_stmt *statement, int column)
{
    const char *name = sqlite3_column_name(statement, column);
    return text_of(name ? name : "");
}

static int refuse_field(const struct binding *binding, sqlite3_stmt *all, struct error *error)
{
    struct suggestion suggestion = {.word = binding->paths ? binding->paths->literal.bytes
                                                           : binding->field->syntax->name};
    for (int i = 0; i < sqlite3_column_count(all); i++)
        suggestion_offer(&suggestion, column_name(all, i).bytes);
    return fail(error, "no such column: %s%s", suggestion.word, suggestion_hint(&suggestion));
}

/* Those of `all` that the record's fields take. */
static int select_columns(struct sqlite_source *sqlite, const struct candidate *record, sqlite3_stmt *all,
                          struct buffer *columns, struct error *error)
{
    bool takes_others = false;
    int count = sqlite3_column_count(all);
    for (const struct binding *binding = record->bindings; binding < record->bindings + record->binding_count;
         binding++) {
        bool is_found = binding->list != NO_SLOT;
        takes_others |= is_found;
        for (const struct expression *path = binding->paths; path && binding->list == NO_SLOT;
             path = path->next)
            for (int i = 0; i < count; i++) {
                if (!text_equals_any_case(column_name(all, i), text_of_cell(&path->literal)))
                    continue;
                is_found = true;
                if (select_column(sqlite, columns, column_name(all, i), text_of_cell(&path->literal), error))
                    return -1;
            }
        if (!is_found && !binding->field->syntax->optional)
            return refuse_field(binding, all, error);
    }
    size_t taken = sqlite->key_count;
    for (int i = 0; i < count && takes_others; i++) {
        size_t key = 0;
        while (key < taken && !text_equals_any_case(column_name(all, i), sqlite->keys[key]))
            key++;
        if (key == taken && select_column(sqlite, columns, column_name(all, i), column_name(all, i), error))
            return -1;
    }
    return 0;
}

static int prepare_from(struct sqlite_source *sqlite, const struct candidate *record, struct text from,
                        struct error *error)
{
    struct buffer columns = {0};
    sqlite3_stmt *all = prepare_select(sqlite, "*", from, error);
    sqlite->key_count = 0;
    sqlite->label.length = 0;
    buffer_printf(&sqlite->label, is_query(from) ? "the query of `%s`" : "%s",
                  is_query(from) ? record->record->name : from.bytes);
    if (all && select_columns(sqlite, record, all, &columns, error) == 0)
        sqlite->statement =
            prepare_select(sqlite, sqlite->key_count ? buffer_string(&columns) : "null", from, error);
    sqlite3_finalize(all);
    buffer_release(&columns);
    return sqlite->statement ? 0 : -1;
}

/* Takes the first table or query that the database can answer. `optional` excuses only absent tables: rows
 * that are there and lack a column would be lost in silence. */
static int begin_rows(struct sqlite_source *sqlite, struct error *error)
{
    const struct declaration *declaration = sqlite->source->records[sqlite->next_record++].declaration;
    const struct candidate *record = path_member(sqlite->source->paths, text_of(declaration->name))
                                         ->any_element->openings->object->candidates;
    struct expression own = {.literal = cell_text(text_of(declaration->name))};
    bool has_table = false;
    struct error refusal;
    for (const struct expression *from = declaration->paths ? declaration->paths : &own; from;
         from = from->next) {
        if (prepare_from(sqlite, record, text_of_cell(&from->literal), &refusal) == 0) {
            sqlite->extractor->label = buffer_string(&sqlite->label);
            sqlite->extractor->position = 0;
            extractor_enter(sqlite->extractor, text_of(declaration->name), NODE_ARRAY);
            return 0;
        }
        if (!has_table)
            fail(error, "%s: %s: %.1000s (%s:%u)", sqlite->name, buffer_string(&sqlite->label), refusal.text,
                 declaration->place.script->name, declaration->place.line);
        has_table |= !text_starts_with(text_of(refusal.text), text_of("no such table"));
        if (!text_starts_with(text_of(refusal.text), text_of("no such ")))
            break;
    }
    return declaration->is_optional && !has_table ? 0 : -1;
}

static struct scalar scalar_of_column(sqlite3_stmt *statement, int column)
{
    sqlite3_value *value = sqlite3_column_value(statement, column);
    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return (struct scalar){.kind = SCALAR_INTEGER, .integer = sqlite3_value_int64(value)};
    case SQLITE_FLOAT:
        return (struct scalar){.kind = SCALAR_REAL, .real = sqlite3_value_double(value)};
    case SQLITE_NULL:
        return (struct scalar){0};
    default: {
        const char *bytes = sqlite3_value_type(value) == SQLITE_TEXT ? (const char *)sqlite3_value_text(value)
                                                                     : sqlite3_value_blob(value);
        return scalar_of_text(SCALAR_TEXT,
                              bytes ? (struct text){bytes, (size_t)sqlite3_value_bytes(value)} : text_of(""));
    }
    }
}

static void take_columns(struct sqlite_source *sqlite)
{
    struct extractor *extractor = sqlite->extractor;
    for (size_t i = 0; extractor->position == 1 && i < sqlite->key_count; i++)
        sqlite->members[i] = extractor_find_member(extractor, sqlite->keys[i]);
    for (size_t i = 0; i < sqlite->key_count; i++) {
        struct scalar value = scalar_of_column(sqlite->statement, (int)i);
        if (sqlite->members[i])
            extractor_member(extractor, sqlite->members[i], value);
        else
            extractor_scalar(extractor, sqlite->keys[i], value);
    }
}

static enum walk_status walk_rows(struct structure_reader *reader, bool may_wait, struct error *error)
{
    (void)may_wait;
    struct sqlite_source *sqlite = (struct sqlite_source *)reader;
    struct extractor *extractor = sqlite->extractor;
    if (!sqlite->statement && sqlite->next_record == sqlite->end_record)
        return WALK_ENDED;
    if (!sqlite->statement)
        return begin_rows(sqlite, error) ? WALK_FAILED : WALK_GOES_ON;
    while (!extractor_is_full(extractor)) {
        extractor->position++;
        int status = database_step(&sqlite->database, sqlite->statement, error);
        if (status <= 0) {
            sqlite3_finalize(sqlite->statement);
            sqlite->statement = NULL;
            extractor_leave(extractor);
            return status ? WALK_LOST_PART : WALK_GOES_ON;
        }
        if (!extractor_enter(extractor, text_of(""), NODE_OBJECT))
            break;
        take_columns(sqlite);
        extractor_leave(extractor);
    }
    return WALK_GOES_ON;
}

static void destroy_sqlite(struct structure_reader *reader)
{
    struct sqlite_source *sqlite = (struct sqlite_source *)reader;
    sqlite3_finalize(sqlite->statement);
    database_close(&sqlite->database);
    buffer_release(&sqlite->label);
    arena_release(&sqlite->arena);
    free(sqlite->keys);
    free((void *)sqlite->members);
    free(sqlite);
}

struct structure_reader *sqlite_source_open(const struct structure_request *request, struct error *error)
{
    if (request->is_early && !sqlite3_threadsafe()) {
        fail(error, "this libsqlite3 serves one thread at a time");
        return NULL;
    }
    struct sqlite_source *sqlite = malloc(sizeof *sqlite);
    if (!sqlite) {
        fail_memory(error);
        return NULL;
    }
    *sqlite = (struct sqlite_source){.reader = {walk_rows, destroy_sqlite},
                                     .extractor = request->extractor,
                                     .source = request->source,
                                     .next_record = request->first_record,
                                     .end_record = request->end_record,
                                     .name = input_name(request->input)};
    if (request->is_example ? database_from_script(&sqlite->database, request->input, error)
                            : database_open(&sqlite->database, request->input, request->run, error)) {
        destroy_sqlite(&sqlite->reader);
        return NULL;
    }
    extractor_enter(sqlite->extractor, text_of(""), NODE_OBJECT);
    return &sqlite->reader;
}
