/* A database that can only be read, by queries that end. Only for builds that define HAVE_SQLITE, but for the
 * magic. */
#ifndef TDL_SOURCES_SQLITE_DATABASE_H
#define TDL_SOURCES_SQLITE_DATABASE_H

#include "base/names.h"
#include "io/input.h"

#define SQLITE_PACKAGE "SQLite (Debian: libsqlite3-dev)"

struct database {
    struct sqlite3 *handle;
    uint64_t size, steps; /* bytes; and what the current query has left */
};

static inline bool database_is_recognised(struct text head)
{
    return text_starts_with(head, (struct text){"SQLite format 3", 16});
}

/* The struct must not move until it is closed, which is needed after a failure too. */
MUST_CHECK int database_open(struct database *database, struct input *input, const struct run *run,
                             struct error *error);
/* One in memory, filled by the SQL in `input`. */
MUST_CHECK int database_from_script(struct database *database, struct input *input, struct error *error);
void database_close(struct database *database);

/* One statement, with a new budget of steps. NULL after an error, which has no place. */
struct sqlite3_stmt *database_prepare(struct database *database, const char *sql, struct error *error);
/* Gives 1 for a row, 0 at the end, or -1. */
MUST_CHECK int database_step(struct database *database, struct sqlite3_stmt *statement, struct error *error);
/* Adds the names of its tables and views, in scope 0. */
MUST_CHECK int database_list_tables(struct database *database, struct names *tables, struct error *error);

#endif
