/* A description as it was written. Lists are linked through `next`. */
#ifndef TDL_SYNTAX_TREE_H
#define TDL_SYNTAX_TREE_H

#include "base/names.h"
#include "model/definitions.h"
#include "model/event.h"
#include "tdl/syntax/diagnostics.h"
#include "tdl/values/arithmetic.h"

enum expression_kind {
    EXPRESSION_LITERAL,
    EXPRESSION_PATTERN, /* its source is the literal, and `detail` its flags */
    EXPRESSION_NAME,
    EXPRESSION_MEMBER,     /* left.name */
    EXPRESSION_INDEX,      /* left[arguments] */
    EXPRESSION_CALL,       /* name(arguments) */
    EXPRESSION_ARITHMETIC, /* `detail` is the operation */
    EXPRESSION_COMPARISON, /* `detail` is the set of relations */
    EXPRESSION_AND,
    EXPRESSION_OR,
    EXPRESSION_NOT,
    EXPRESSION_IS_MISSING,
    EXPRESSION_MATCHES,
    EXPRESSION_FALLBACK, /* left ?? right */
    EXPRESSION_CHOICE,   /* if condition then left else right */
    EXPRESSION_LIST,     /* [arguments] */
    EXPRESSION_MAPPING,  /* [left for name in right] */
    EXPRESSION_NEW,      /* new name { properties } */
    EXPRESSION_ROW,      /* { properties }, as assigned to a table's entry */
};

struct expression {
    enum expression_kind kind;
    unsigned detail;
    struct place place;
    struct cell literal;
    const char *name;
    struct expression *left, *right, *condition, *arguments;
    struct pair *properties;
    struct expression *next;
};

struct pair {
    struct expression *key, *value;
    bool adds; /* written with += or -= */
    struct pair *next;
};

enum field_kind {
    KIND_TEXT,
    KIND_NAME,
    KIND_INTEGER,
    KIND_UNSIGNED,
    KIND_HEX,
    KIND_DECIMAL,
    KIND_TIME,
    KIND_DATE,
    KIND_DURATION,
    KIND_GROUP,  /* repeated { children } */
    KIND_OTHERS, /* the columns or keys that no field takes */
    /* The rest are binary only. */
    KIND_FLOAT,
    KIND_VARINT,
    KIND_SIGNED_VARINT,
    KIND_BYTES,
    KIND_C_STRING,
    KIND_BITS,
    KIND_ANY, /* structured only */
};

enum byte_order { ORDER_CURRENT, ORDER_LITTLE, ORDER_BIG };

struct field_syntax {
    const char *name; /* NULL for `_` and for a bare literal */
    struct place place;
    enum field_kind kind;
    unsigned width; /* in bytes */
    enum byte_order order;
    struct expression *size;  /* text(size), bytes(size), bits(size) */
    struct expression *count; /* TYPE[count] */
    bool optional, rest, repeated;
    const char *prefix, *date_format;
    struct expression *columns, *keys, *paths, *constants;

    bool is_time, relative, wraps;
    struct clock unit; /* with a NULL name if it is the description's */
    struct expression *rate, *wrap_at, *per;

    struct pair *tokens, *flags;
    struct expression *token_table;
    struct field_syntax *children, *next;
};

enum clause {
    CLAUSE_CHANNEL,
    CLAUSE_VALUE,
    CLAUSE_CONTAINER,
    CLAUSE_TIME,
    CLAUSE_CPU,
    CLAUSE_END,
    CLAUSE_DURATION,
    CLAUSE_PEER,
    CLAUSE_PHYSICAL,
    CLAUSE_SIZE,
    CLAUSE_TAG,
    CLAUSE_COMMUNICATOR,
    CLAUSE_OWNER,
    CLAUSE_POSTING,
    CLAUSE_KEY, /* a list */
    CLAUSE_ARRIVAL,
    CLAUSE_PHYSICAL_ARRIVAL,
    CLAUSE_PEER_CPU,
    CLAUSE_NUMBER,
    CLAUSE_FLAGS,
    CLAUSE_WORD, /* a collective's operation, or a request's step */
    CLAUSE_REQUEST,
    CLAUSE_PEER_REQUEST,
    CLAUSE_ROOT,
    CLAUSE_SENT,
    CLAUSE_RECEIVED,
    CLAUSE_INSTANCE,
    CLAUSE_COUNT,
};

#define ONLY_POSTED_SENDS "only the step \"send_posted\" takes `to`, `size`, `tag` and `communicator`"

struct event_syntax {
    enum event_kind kind;
    unsigned flags;
    struct expression *clauses[CLAUSE_COUNT];
    struct pair *fields;
};

enum statement_kind {
    STATEMENT_LET,    /* name = value */
    STATEMENT_VAR,    /* name = value */
    STATEMENT_ASSIGN, /* target = value */
    STATEMENT_EVALUATE,
    STATEMENT_IF,     /* value, body, otherwise */
    STATEMENT_SWITCH, /* value, and a body of cases */
    STATEMENT_CASE,   /* a list of values, or none for the default */
    STATEMENT_FOR,    /* name in value, or in value .. limit */
    STATEMENT_WHILE,
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
    STATEMENT_STOP,
    STATEMENT_COMMAND, /* fail, warn, declare ...: name, and a list of values */
    STATEMENT_EVENT,
    STATEMENT_ATTACH, /* event->fields; with a value, for each `name` in it, or else `otherwise` */
    /* The rest read a binary source. */
    STATEMENT_FIELD,
    STATEMENT_READ,           /* name */
    STATEMENT_REPEAT,         /* body, `value` times or to the end */
    STATEMENT_READER_COMMAND, /* order, filler, align or seek: name and value */
    STATEMENT_WITHIN,
    STATEMENT_AT,
};

struct statement {
    enum statement_kind kind;
    struct place place;
    const char *name;
    struct expression *target, *value, *limit;
    bool updates; /* an assignment with += or -= */
    enum operation update;
    bool is_guard;    /* the `when` of a rule, which is an `if` around its body */
    bool has_pattern; /* in its own expressions, whose groups must start out missing */
    struct statement *body, *otherwise;
    struct event_syntax *event;
    struct field_syntax *field;
    struct statement *next;
};

enum source_kind { SOURCE_TEXT, SOURCE_BINARY, SOURCE_LIBRARY, SOURCE_STRUCTURED };
enum header_use { HEADER_NONE, HEADER_REQUIRED, HEADER_OPTIONAL };

struct source_syntax {
    enum source_kind kind;
    const char *library;
    const struct structure_kind *structure;
    struct expression *paths; /* of the records that name none */
    bool is_delimited;
    const char *files, *beside;
    bool optional;

    const char *separator; /* NULL for runs of blanks */
    bool finds_separator;
    const char *quote, *comment;
    bool comment_anywhere, ignores_unmatched;
    struct expression *missing_words, *continuation;
    enum header_use header;
    int64_t skipped_lines;
    int zone;
};

/* Clues of one `also` list must hold together; `next` leads to an alternative. */
struct clue {
    enum { CLUE_CONTAINS, CLUE_STARTS, CLUE_NAME, CLUE_HEADER, CLUE_FILES, CLUE_TABLE, CLUE_SERIES } kind;
    struct expression *what; /* text or a pattern */
    struct clue *also, *next;
};

struct example {
    struct text input;
    const char *failure;
    struct pair *counts; /* a kind of event, and how many */
};

enum declaration_kind {
    DECLARATION_CLOCK,
    DECLARATION_CHANNEL, /* value: the expression that makes it */
    DECLARATION_LET,
    DECLARATION_VAR,
    DECLARATION_TABLE,
    DECLARATION_PROCEDURE,
    DECLARATION_RULE,
    DECLARATION_SOURCE, /* with a name, a side source */
    DECLARATION_RECORD,
    DECLARATION_DIALECT,
    DECLARATION_EXAMPLE,
};

struct declaration {
    enum declaration_kind kind;
    struct place place;
    const char *name;
    bool overrides, is_per_process;

    struct expression *value;      /* also a record's pattern */
    struct expression *parameters; /* a procedure's, a rule's records, or the fields of a table's rows */
    struct pair *entries;
    struct statement *body;
    struct field_syntax *fields; /* of a text or structured record */
    struct expression *paths;    /* or the queries, of a structured record */
    bool is_segment, is_declared, is_aligned, is_optional;
    const struct declaration *owner; /* a record's source */
    struct source_syntax *source;
    struct clock clock;
    bool assumed;
    struct clue *clues;
    struct declaration *members; /* of a dialect */
    struct example example;
    struct declaration *next;
};

struct description {
    const char *name, *title; /* NULL in a file that is only meant for including */
    const struct script *script;
    struct clue *clues;
    struct declaration *declarations;
    struct names mentions; /* every "a.b", to know which fields of a record must outlast it */
    struct arena arena;
};

#endif
