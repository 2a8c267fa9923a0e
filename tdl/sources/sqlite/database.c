#include "tdl/sources/sqlite/database.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/buffer.h"

/* A plain scan takes under one step a byte. */
enum { STEPS_AT_LEAST = 50000000, STEPS_A_BYTE_STORED = 20, STEPS_A_CHECK = 10000 };
enum { SCRIPT_LIMIT = 4 << 20, LENGTH_LIMIT = 64 << 20, HEAD_SIZE = 18 };

static int spend_steps(void *context)
{
    struct database *database = context;
    if (database->steps < STEPS_A_CHECK)
        return 1;
    database->steps -= STEPS_A_CHECK;
    return 0;
}

static int authorise(void *context, int action, const char *first, const char *second, const char *schema,
                     const char *trigger)
{
    (void)context, (void)second, (void)schema, (void)trigger;
    /* This one lets a query ask which columns a table has. */
    bool is_harmless = action == SQLITE_PRAGMA && sqlite3_stricmp(first, "table_info") == 0;
    return action == SQLITE_ATTACH || (action == SQLITE_PRAGMA && !is_harmless) ? SQLITE_DENY : SQLITE_OK;
}

static int fail_database(const struct database *database, struct error *error)
{
    if (sqlite3_errcode(database->handle) == SQLITE_INTERRUPT)
        return fail(error, "the query takes too many steps for the size of the database; it may never end");
    if (sqlite3_errcode(database->handle) == SQLITE_CORRUPT)
        return fail(error, "the database is damaged or cut short");
    return fail(error, "%s", sqlite3_errmsg(database->handle));
}

/* row_count(NAME), since SQL cannot take a table's name from a row. */
static void count_rows(sqlite3_context *context, int argument_count, sqlite3_value **arguments)
{
    (void)argument_count;
    sqlite3 *handle = sqlite3_context_db_handle(context);
    sqlite3_stmt *statement = NULL;
    char *sql = sqlite3_mprintf("select count(*) from \"%w\"", sqlite3_value_text(arguments[0]));
    if (sqlite3_prepare_v2(handle, sql, -1, &statement, NULL) == SQLITE_OK) {
        int status = sqlite3_step(statement);
        if (status == SQLITE_ROW)
            sqlite3_result_int64(context, sqlite3_column_int64(statement, 0));
        else
            sqlite3_result_error_code(context, status);
    }
    sqlite3_finalize(statement);
    sqlite3_free(sql);
}

static int open_restricted(struct database *database, const char *name, int flags, const char *tmpdir,
                           struct error *error)
{
    if (sqlite3_open_v2(name, &database->handle, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return fail_database(database, error);
    /* Where a query sorts. If the folder is unusable, SQLite keeps its own choice. All connections share the
     * setting, so it must not change under those at work. */
    bool is_new = tmpdir && (!sqlite3_temp_directory || strcmp(sqlite3_temp_directory, tmpdir) != 0);
    char *setting = is_new ? sqlite3_mprintf("pragma temp_store_directory = %Q", tmpdir) : NULL;
    (void)sqlite3_exec(database->handle, setting, NULL, NULL, NULL);
    sqlite3_free(setting);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, LENGTH_LIMIT);
    /* Not in the database's own views, where it could recurse. */
    sqlite3_create_function(database->handle, "row_count", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL,
                            count_rows, NULL, NULL);
    sqlite3_set_authorizer(database->handle, authorise, NULL);
    sqlite3_progress_handler(database->handle, STEPS_A_CHECK, spend_steps, database);
    database->steps = STEPS_AT_LEAST;
    return 0;
}

/* A file that is taken as immutable needs no lock and gets no companions. But rows may still wait in a
 * write-ahead log beside it, which only the usual way reads. */
static void spell_uri(struct database *database, const char *path, struct buffer *uri)
{
    struct stat status;
    buffer_printf(uri, "%s-wal", path);
    bool has_log = stat(buffer_string(uri), &status) == 0 && status.st_size > 0;
    database->size += has_log ? (uint64_t)status.st_size : 0;
    uri->length = 0;
    buffer_append_string(uri, path[0] == '/' ? "file://" : "file:./");
    for (; *path; path++)
        buffer_printf(uri, strchr("%?#", *path) ? "%%%02x" : "%c", *path);
    buffer_append_string(uri, has_log ? "" : "?immutable=1");
}

/* SQLite reads zeros for what the last page lacks. */
static uint64_t page_size(struct text head)
{
    uint64_t size = head.length < HEAD_SIZE
                        ? 1
                        : (unsigned char)head.bytes[16] << 8 | (unsigned char)head.bytes[17] << 16;
    return size >= 512 && (size & (size - 1)) == 0 ? size : 1;
}

int database_open(struct database *database, struct input *input, const struct run *run, struct error *error)
{
    struct text head;
    *database = (struct database){0};
    if (input_peek(input, HEAD_SIZE, &head, error))
        return -1;
    if (!database_is_recognised(head))
        return fail(error, "%s: is no SQLite database", input_name(input));
    uint64_t page = page_size(head);
    const char *path = input_as_file(input, error);
    if (!path)
        return -1;
    struct stat file;
    database->size = stat(path, &file) ? 0 : (uint64_t)file.st_size;
    if (database->size % page)
        return fail(error, "%s: byte %" PRIu64 ": the database is cut short, within a page",
                    input_name(input), database->size);
    struct buffer uri = {0};
    spell_uri(database, path, &uri);
    int status = uri.failed ? fail_memory(error)
                            : open_restricted(database, buffer_string(&uri),
                                              SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, run->tmpdir, error);
    buffer_release(&uri);
    if (status == 0 &&
        sqlite3_exec(database->handle, "select 1 from sqlite_master limit 1", NULL, NULL, NULL))
        status = fail_database(database, error);
    return status ? fail_at(error, "%s: its schema", input_name(input)) : 0;
}

int database_from_script(struct database *database, struct input *input, struct error *error)
{
    struct text script;
    struct buffer sql = {0};
    *database = (struct database){0};
    if (input_peek(input, SCRIPT_LIMIT, &script, error) ||
        open_restricted(database, ":memory:", SQLITE_OPEN_READWRITE, NULL, error))
        return -1;
    buffer_append(&sql, script.bytes, script.length);
    int status = sqlite3_exec(database->handle, buffer_string(&sql), NULL, NULL, NULL)
                     ? fail_database(database, error)
                     : 0;
    buffer_release(&sql);
    return status;
}

void database_close(struct database *database)
{
    sqlite3_close(database->handle);
    database->handle = NULL;
}

struct sqlite3_stmt *database_prepare(struct database *database, const char *sql, struct error *error)
{
    sqlite3_stmt *statement = NULL;
    const char *rest = "";
    database->steps = STEPS_AT_LEAST + STEPS_A_BYTE_STORED * database->size;
    if (sqlite3_prepare_v2(database->handle, sql, -1, &statement, &rest) != SQLITE_OK)
        fail_database(database, error);
    else if (!statement || text_trim(text_of(rest)).length || !sqlite3_stmt_readonly(statement))
        fail(error, "a query is one `select`");
    else
        return statement;
    sqlite3_finalize(statement);
    return NULL;
}

int database_step(struct database *database, struct sqlite3_stmt *statement, struct error *error)
{
    int status = sqlite3_step(statement);
    return status == SQLITE_ROW ? 1 : status == SQLITE_DONE ? 0 : fail_database(database, error);
}

int database_list_tables(struct database *database, struct names *tables, struct error *error)
{
    sqlite3_stmt *statement = database_prepare(database,
                                               "select name from sqlite_master where type in ('table', "
                                               "'view') and name not like 'sqlite^_%' escape '^'",
                                               error);
    int status = statement ? 1 : -1;
    while (status > 0 && (status = database_step(database, statement, error)) > 0) {
        const char *name = (const char *)sqlite3_column_text(statement, 0);
        if (!name || !names_add(tables, 0, text_of(name)))
            status = fail_memory(error);
    }
    sqlite3_finalize(statement);
    return status;
}
