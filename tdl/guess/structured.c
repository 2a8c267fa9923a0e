#include "tdl/guess/structured.h"

#ifdef HAVE_SQLITE
#include <sqlite3.h>
#endif

#include "base/json.h"
#include "tdl/guess/roles.h"
#include "tdl/sources/sqlite/database.h"

enum { PLACE_LIMIT = 200, DEPTH_LIMIT = 32 };

/* Fills a sample with the records at one place: a path, or a table. */
typedef int sampler(void *context, struct text place, struct sample *sample, struct error *error);

/* Named times count for most, since tables of names and of settings may well have more rows. */
static size_t score_sample(const struct sample *sample)
{
    struct roles roles;
    roles_find(sample, &roles);
    bool lasts = roles.columns[COLUMN_END] || roles.columns[COLUMN_DURATION] || roles.columns[COLUMN_EDGE];
    if (!roles.columns[COLUMN_START])
        return 0;
    return sample->row_count +
           (size_t)SAMPLE_ROW_LIMIT * (2 * roles.is_start_named + (roles.is_start_named && lasts));
}

static int sample_likeliest(struct sample *best, const struct names *places, const char *wanted,
                            sampler *take, void *context, struct error *error)
{
    size_t best_score = 0;
    struct buffer list = {0};
    int status = 0;
    for (uint32_t i = 1; i <= places->count && i <= PLACE_LIMIT && status == 0; i++) {
        struct text place = names_text(places, i);
        struct sample sample = {0};
        buffer_printf(&list, "%s%s", i > 1 ? ", " : "", place.bytes);
        if (wanted && !text_equals_any_case(place, text_of(wanted)))
            continue;
        status = take(context, place, &sample, error);
        sample.place = sample_keep(&sample, place);
        if (status == 0 && !sample.place.bytes)
            status = fail_memory(error);
        if (status == 0)
            sample_classify(&sample);
        size_t score = status == 0 && sample.row_count && sample.column_count ? 1 + score_sample(&sample) : 0;
        sample_release(score > best_score ? best : &sample);
        if (score > best_score) {
            *best = sample;
            best_score = score;
        }
    }
    if (status == 0 && !best_score)
        status = fail(error, "has no records%s%s%s%.500s", wanted ? " in " : "", wanted ? wanted : "",
                      wanted && list.length ? "; it has " : "", wanted ? buffer_string(&list) : "");
    best->has_other_places = places->count > 1 && !wanted;
    buffer_release(&list);
    return status;
}

bool looks_like_json(struct text text)
{
    struct json_reader reader = {.unread = text, .has_more = true, .is_lenient = true};
    enum json_token token = JSON_ARRAY;
    while (token == JSON_ARRAY)
        token = json_next(&reader, &text);
    return token == JSON_OBJECT && json_next(&reader, &text) == JSON_KEY;
}

/* The tokens of a text, each with its path as a description writes it. */
struct json_walk {
    struct json_reader reader;
    struct buffer path, text;
    size_t starts[JSON_DEPTH_LIMIT + 1]; /* the length of the path of what is open at each depth */
    bool is_element;                     /* the value is one of an array, or stands at the top */
};

/* Gives values and closing brackets; JSON_ENDED after a fault too. */
static enum json_token next_value(struct json_walk *walk)
{
    unsigned depth = walk->reader.depth;
    struct text text;
    enum json_token token = json_next(&walk->reader, &text);
    walk->path.length = walk->starts[depth];
    walk->is_element = token != JSON_KEY;
    if (token == JSON_KEY) {
        walk->text.length = 0;
        json_unescape(text, &walk->text);
        buffer_append_string(&walk->path, walk->path.length ? "." : "");
        for (size_t i = 0; i < walk->text.length; i++)
            buffer_printf(&walk->path, strchr(".[*$\\", walk->text.bytes[i]) ? "\\%c" : "%c",
                          walk->text.bytes[i]);
        token = json_next(&walk->reader, &text);
    } else if (depth) {
        buffer_append_string(&walk->path, "[]");
    }
    if (token == JSON_OBJECT || token == JSON_ARRAY)
        walk->starts[walk->reader.depth] = walk->path.length;
    walk->text.length = 0;
    json_unescape(token == JSON_TRUE    ? text_of("true")
                  : token == JSON_FALSE ? text_of("false")
                                        : text,
                  &walk->text);
    return token < JSON_ENDED || walk->reader.depth > DEPTH_LIMIT || walk->path.failed ? JSON_ENDED : token;
}

static struct text place_of(const struct json_walk *walk)
{
    return walk->path.length ? buffer_text(&walk->path) : text_of(".");
}

static int take_json(void *text, struct text place, struct sample *sample, struct error *error)
{
    struct json_walk walk = {.reader = {.unread = *(struct text *)text, .is_lenient = true}};
    unsigned depth = 0; /* inside the open record, or 0 */
    int status = 0;
    sample->source = "json";
    for (enum json_token token;
         status == 0 && sample->row_count < SAMPLE_ROW_LIMIT && (token = next_value(&walk)) != JSON_ENDED;) {
        if (!depth && token == JSON_OBJECT && walk.is_element && text_equals(place_of(&walk), place)) {
            depth = walk.reader.depth;
        } else if (depth && walk.reader.depth < depth) {
            sample->row_count++;
            depth = 0;
        } else if (depth && token >= JSON_STRING && token != JSON_NULL) {
            size_t start = walk.starts[depth] + (walk.starts[depth] > 0);
            struct text path = {walk.path.bytes + start, walk.path.length - start};
            if (walk.path.length > start && text_find(path, text_of("[]")) < 0 &&
                sample_add(sample, path, buffer_text(&walk.text)))
                status = fail_memory(error);
        }
    }
    buffer_release(&walk.path);
    buffer_release(&walk.text);
    return status;
}

int sample_json(struct sample *sample, struct text text, const char *wanted, struct error *error)
{
    struct json_walk walk = {.reader = {.unread = text, .is_lenient = true}};
    struct names places = {0};
    int status = 0;
    for (enum json_token token; status == 0 && (token = next_value(&walk)) != JSON_ENDED;)
        if (token == JSON_OBJECT && walk.is_element && !names_add(&places, 0, place_of(&walk)))
            status = fail_memory(error);
    buffer_release(&walk.path);
    buffer_release(&walk.text);
    if (status == 0)
        status = sample_likeliest(sample, &places, wanted, take_json, &text, error);
    names_release(&places);
    return status;
}

#ifdef HAVE_SQLITE

/* A view that cannot be read is no reason to give up on the tables. */
static int take_table(void *database, struct text table, struct sample *sample, struct error *error)
{
    struct error ignored;
    char *sql = sqlite3_mprintf("select * from \"%w\"", table.bytes);
    sqlite3_stmt *rows = sql ? database_prepare(database, sql, &ignored) : NULL;
    int status = sql ? 0 : fail_memory(error);
    sample->source = "sqlite";
    for (; rows && sample->row_count < SAMPLE_ROW_LIMIT && database_step(database, rows, &ignored) > 0;
         sample->row_count++)
        for (int i = 0; i < sqlite3_column_count(rows) && status == 0; i++) {
            const char *name = sqlite3_column_name(rows, i);
            const char *text = sqlite3_column_type(rows, i) == SQLITE_BLOB
                                   ? NULL
                                   : (const char *)sqlite3_column_text(rows, i);
            if (name && *name && text && sample_add(sample, text_of(name), text_of(text)))
                status = fail_memory(error);
        }
    sqlite3_finalize(rows);
    sqlite3_free(sql);
    return status;
}

int sample_database(struct sample *sample, struct input *input, const struct run *run, const char *wanted,
                    struct error *error)
{
    struct database database;
    struct names tables = {0};
    int status = database_open(&database, input, run, error);
    if (status == 0 && (database_list_tables(&database, &tables, error) ||
                        sample_likeliest(sample, &tables, wanted, take_table, &database, error)))
        status = fail_at(error, "%s", input_name(input));
    names_release(&tables);
    database_close(&database);
    return status;
}

#else

int sample_database(struct sample *sample, struct input *input, const struct run *run, const char *wanted,
                    struct error *error)
{
    (void)sample, (void)run, (void)wanted;
    return fail(error, "%s: this build cannot read it; build with " SQLITE_PACKAGE, input_name(input));
}

#endif
