/* The paths of a structured source's records and fields, as the trees of tdl/sources/structured/plan.h. */
#include "tdl/compiler/compiler.h"
#include "tdl/sources/structured/kinds.h"
#include "tdl/sources/structured/plan.h"

/* Follows a path down a tree, and adds the nodes that it lacks. */
struct path_walk {
    struct compiler *compiler;
    struct path_node *node;
    uint64_t user;
    bool is_record, is_list; /* what the path leads to */
    bool ends_in_element;
};

static const struct structure_kind *kind_of(const struct compiler *compiler)
{
    return compiler->source->declaration->source->structure;
}

static void step_to(struct path_walk *walk, struct path_node **link)
{
    if (!*link) {
        *link = COMPILER_NEW(walk->compiler, struct path_node, 1);
        (*link)->slot = NO_SLOT;
    }
    walk->node->wants |= WANTS_MEMBERS;
    walk->node->users |= walk->user;
    walk->node = *link;
    walk->node->users |= walk->user;
    walk->ends_in_element = false;
}

static void step_to_member(struct path_walk *walk, struct text key)
{
    struct path_node **link = &walk->node->members[path_bucket(key)];
    while (*link && !text_equals((*link)->key, key))
        link = &(*link)->next;
    step_to(walk, link);
    walk->node->key = key;
}

static void step_to_any(struct path_walk *walk, struct path_node **link)
{
    walk->node->has_wildcards = true;
    step_to(walk, link);
}

static void step_to_any_element(struct path_walk *walk)
{
    step_to_any(walk, &walk->node->any_element);
    walk->ends_in_element = true;
}

/* Takes `[]` or `[N]` from the start of `rest`. Gives a fault, or NULL. */
static const char *take_element(struct path_walk *walk, struct text *rest)
{
    const char *end = memchr(rest->bytes, ']', rest->length);
    struct text digits = {rest->bytes + 1, end ? (size_t)(end - rest->bytes) - 1 : 0};
    uint64_t index = 0;
    if (!end || (digits.length && !parse_unsigned(digits, &index)))
        return digits.length && memchr(digits.bytes, '=', digits.length)
                   ? "a path has no conditions; give the record a constant field, or use a `repeated` one"
                   : "an element is `[]` or `[N]`; write `\\[` for a bracket in a name";
    *rest = (struct text){end + 1, rest->length - digits.length - 2};
    if (!digits.length && !walk->is_record && !walk->is_list)
        return "`[]` gives many values, and so needs a `repeated` field; `[0]` is the first";
    if (!kind_of(walk->compiler)->has_arrays)
        return digits.length ? "this source has no arrays, so `[N]` means nothing" : NULL;
    if (!digits.length) {
        step_to_any_element(walk);
        return NULL;
    }
    struct path_node **link = &walk->node->elements;
    while (*link && (*link)->index != index)
        link = &(*link)->next;
    step_to(walk, link);
    walk->node->index = index;
    return NULL;
}

static const char *take_name(struct path_walk *walk, struct text *rest, bool as_attribute)
{
    char separator = kind_of(walk->compiler)->separator;
    char *name = diagnostics_allocate(walk->compiler->diagnostics, rest->length + 2);
    size_t length = 1, at = 0;
    for (; at < rest->length && rest->bytes[at] != separator && rest->bytes[at] != '['; at++) {
        at += rest->bytes[at] == '\\' && at + 1 < rest->length;
        name[length++] = rest->bytes[at];
    }
    struct text written = {rest->bytes, at};
    *rest = (struct text){rest->bytes + at, rest->length - at};
    name[0] = '@';
    if (at == 0 || text_is(written, "**")) {
        if (!walk->is_record)
            return "only a record's path can have `**` or an empty step";
        step_to_any(walk, &walk->node->any_depth);
        walk->node->is_any_depth = walk->node->has_wildcards = true;
        walk->node->wants |= WANTS_MEMBERS;
    } else if (text_is(written, "*")) {
        if (!walk->is_record && !walk->is_list)
            return "`*` gives many values, and so needs a `repeated` field";
        step_to_any(walk, &walk->node->any_member);
    } else {
        uint64_t number = 0;
        bool has_numbers = kind_of(walk->compiler)->has_wire_types;
        if (has_numbers && text_is(written, DECOMPRESSED_STEP))
            walk->node->wants |= WANTS_DECOMPRESSED;
        else if (has_numbers && (written.bytes[0] < '1' || !parse_unsigned(written, &number)))
            return "a protobuf's fields go by number, as in `start: time at \"2\"` or `at \"2.1\"`";
        size_t skipped = !as_attribute || rest->length || name[1] == '@';
        step_to_member(walk, (struct text){name + skipped, length - skipped});
    }
    return NULL;
}

static void walk_path(struct path_walk *walk, const struct expression *path, bool as_attribute)
{
    const struct structure_kind *kind = kind_of(walk->compiler);
    struct text rest = text_of_cell(&path->literal);
    walk->node->users |= walk->user;
    if (text_is(rest, "."))
        return;
    if (kind->has_queries) {
        step_to_member(walk, rest);
        return;
    }
    const char *fault = NULL;
    for (bool is_first = true; rest.length && !fault; is_first = false) {
        bool is_separated = rest.bytes[0] == kind->separator;
        rest = (struct text){rest.bytes + is_separated, rest.length - is_separated};
        if (rest.length && rest.bytes[0] == '[')
            fault = take_element(walk, &rest);
        else if (rest.length && (is_first || is_separated))
            fault = take_name(walk, &rest, as_attribute);
        else
            fault = "a step of this path is missing, or lacks its separator";
    }
    if (fault)
        diagnose(walk->compiler->diagnostics, path->place, "%s", fault);
}

static struct expression *text_path(struct compiler *compiler, const char *text, struct place place)
{
    struct expression *path = COMPILER_NEW(compiler, struct expression, 1);
    *path = (struct expression){.literal = cell_text(text_of(text)), .place = place};
    return path;
}

static const struct expression *paths_of_field(struct compiler *compiler, const struct field_syntax *field)
{
    if (field->paths || field->columns)
        return field->paths ? field->paths : field->columns;
    return text_path(compiler, field->kind == KIND_OTHERS || !field->name ? "." : field->name, field->place);
}

/* An array where records or rows are expected stands for its elements, unless fields index it. */
static bool has_indexed_field(const struct field_plan *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (const struct expression *path = fields[i].syntax->paths; path; path = path->next)
            if (text_starts_with(text_of_cell(&path->literal), text_of("[")))
                return true;
    return false;
}

static struct object_plan *create_object(struct compiler *compiler, size_t candidates)
{
    struct object_plan *object = COMPILER_NEW(compiler, struct object_plan, 1);
    object->root.slot = object->key_slot = NO_SLOT;
    object->candidates = COMPILER_NEW(compiler, struct candidate, candidates);
    return object;
}

static void add_opening(struct path_walk *walk, struct object_plan *object, bool takes_arrays,
                        bool takes_attributes)
{
    struct opening *opening = COMPILER_NEW(walk->compiler, struct opening, 1);
    *opening = (struct opening){object, takes_arrays, takes_attributes, walk->node->openings};
    walk->node->openings = opening;
}

static void add_candidate(struct compiler *compiler, struct object_plan *object, struct candidate candidate,
                          const struct field_plan *fields, size_t count);

/* The fields of a row of `others`, or the one of a plain list. */
static const struct field_plan *implied_fields(struct compiler *compiler, const struct field_plan *list)
{
    struct field_syntax *syntax = COMPILER_NEW(compiler, struct field_syntax, 2);
    struct field_plan *fields = COMPILER_NEW(compiler, struct field_plan, 2);
    struct place place = list->syntax->place;
    if (list->kind == KIND_OTHERS) {
        syntax[0] = (struct field_syntax){.place = place, .paths = text_path(compiler, "$key", place)};
        syntax[1] = (struct field_syntax){.place = place, .optional = true};
        fields[0] = (struct field_plan){.syntax = &syntax[0], .kind = KIND_TEXT};
        fields[1] = (struct field_plan){.syntax = &syntax[1], .kind = KIND_ANY, .cell = 1};
        return fields;
    }
    *syntax = *list->syntax;
    syntax->repeated = false;
    syntax->paths = text_path(compiler, ".", place);
    *fields = *list;
    fields->syntax = syntax;
    fields->cell = 0;
    return fields;
}

/* A list of numbers may come packed into one value. */
static unsigned packing_of(const struct field_plan *list)
{
    if (list->kind < KIND_INTEGER || list->kind > KIND_TIME)
        return 0;
    return list->syntax->width == 8   ? WANTS_FIXED_64
           : list->syntax->width == 4 ? WANTS_FIXED_32
                                      : WANTS_VARINTS;
}

static void bind_list(struct compiler *compiler, struct object_plan *object, const struct candidate *owner,
                      struct binding *binding, uint64_t user)
{
    const struct field_plan *list = binding->field;
    const struct field_plan *fields =
        list->kind == KIND_GROUP ? list->children : implied_fields(compiler, list);
    size_t count = list->kind == KIND_GROUP ? list->child_count : list->kind == KIND_OTHERS ? 2 : 1;
    struct object_plan *row = create_object(compiler, 1);
    binding->list = row->list = object->list_count++;
    row->user = user;
    add_candidate(compiler, row, (struct candidate){.record = owner->record}, fields, count);
    bool is_tuple = has_indexed_field(fields, count);
    for (const struct expression *path = binding->paths; path; path = path->next) {
        struct path_walk walk = {compiler, &object->root, user, .is_list = true};
        walk_path(&walk, path, false);
        if (list->kind == KIND_OTHERS) {
            step_to_any(&walk, &walk.node->any_member);
            add_opening(&walk, row, true, true);
            continue;
        }
        walk.node->wants |= kind_of(compiler)->has_wire_types ? packing_of(list) : 0;
        bool is_exact = walk.ends_in_element || is_tuple || !kind_of(compiler)->has_arrays;
        add_opening(&walk, row, is_exact, text_starts_with(walk.node->key, text_of("@")));
        if (!is_exact) {
            step_to_any_element(&walk);
            add_opening(&walk, row, true, false);
        }
    }
}

static bool has_plain_constants(const struct binding *binding)
{
    const struct field_syntax *field = binding->field->syntax;
    return field->constants && !field->optional && !field->prefix && binding->slot_count == 1 &&
           (field->kind == KIND_TEXT || field->kind == KIND_NAME);
}

static void note_plainness(struct binding *binding, const struct source_syntax *source)
{
    const struct field_plan *field = binding->field;
    binding->is_plain = field->cell != NO_CELL && !field->syntax->constants && !field->syntax->prefix &&
                        !source->missing_words;
    if (field->kind == KIND_INTEGER || field->kind == KIND_UNSIGNED || field->kind == KIND_DECIMAL ||
        field->kind == KIND_ANY)
        binding->whole_kind = CELL_INTEGER;
    else if (field->kind == KIND_TIME && clock_is_decimal(&field->clock) && field->clock.scale == 0)
        binding->whole_kind = CELL_TIME;
}

static void bind_value(struct compiler *compiler, struct object_plan *object, struct binding *binding,
                       uint64_t user)
{
    size_t count = 0, ways = kind_of(compiler)->has_attributes ? 2 : 1;
    for (const struct expression *path = binding->paths; path; path = path->next)
        count++;
    binding->slots = COMPILER_NEW(compiler, int, count *ways);
    struct path_node *last = NULL;
    for (const struct expression *path = binding->paths; path; path = path->next)
        for (size_t way = 0; way < ways; way++) {
            struct path_walk walk = {compiler, &object->root, user};
            bool is_key = text_is(text_of_cell(&path->literal), "$key");
            if (!is_key)
                walk_path(&walk, path, way + 1 < ways);
            int *slot = is_key ? &object->key_slot : &walk.node->slot;
            *slot = *slot == NO_SLOT ? object->slot_count++ : *slot;
            binding->slots[binding->slot_count++] = *slot;
            last = is_key ? NULL : walk.node;
            walk.node->wants |= is_key ? 0 : WANTS_VALUE;
        }
    note_plainness(binding, compiler->source->declaration->source);
    if (!last || !has_plain_constants(binding) || user == candidate_bit(SIZE_MAX))
        return;
    struct constant_test *test = COMPILER_NEW(compiler, struct constant_test, 1);
    *test = (struct constant_test){binding->field->syntax->constants, user, last->tests};
    last->tests = test;
}

static bool is_taken_by(const struct path_node *node, const struct candidate *candidate)
{
    for (size_t i = 0; node && i < candidate->binding_count; i++)
        for (size_t j = 0; j < candidate->bindings[i].slot_count; j++)
            if (candidate->bindings[i].slots[j] == node->slot)
                return true;
    return false;
}

/* Once the candidate's other fields are bound. */
static void note_taken_keys(struct compiler *compiler, struct object_plan *object,
                            const struct candidate *candidate, const struct binding *others, uint64_t user)
{
    struct path_walk walk = {compiler, &object->root, user, .is_list = true};
    walk_path(&walk, others->paths, false);
    const struct opening *opening = walk.node->any_member->openings;
    while (opening->object->list != others->list)
        opening = opening->next;
    struct object_plan *row = opening->object;
    row->taken_keys = COMPILER_NEW(compiler, struct text, (size_t)object->slot_count + 1);
    for (size_t i = 0; i < PATH_BUCKETS; i++)
        for (const struct path_node *member = walk.node->members[i]; member; member = member->next) {
            size_t mark = kind_of(compiler)->has_attributes && text_starts_with(member->key, text_of("@"));
            if (is_taken_by(member, candidate))
                row->taken_keys[row->taken_key_count++] =
                    (struct text){member->key.bytes + mark, member->key.length - mark};
        }
}

static void add_candidate(struct compiler *compiler, struct object_plan *object, struct candidate candidate,
                          const struct field_plan *fields, size_t count)
{
    uint64_t user = candidate_bit(object->candidate_count);
    candidate.bindings = COMPILER_NEW(compiler, struct binding, count);
    candidate.binding_count = count;
    for (size_t i = 0; i < count; i++) {
        struct binding *binding = &candidate.bindings[i];
        *binding = (struct binding){&fields[i], paths_of_field(compiler, fields[i].syntax), .list = NO_SLOT};
        if (fields[i].kind == KIND_OTHERS || fields[i].syntax->repeated)
            bind_list(compiler, object, &candidate, binding, user);
        else
            bind_value(compiler, object, binding, user);
    }
    for (size_t i = 0; i < count; i++)
        if (fields[i].kind == KIND_OTHERS)
            note_taken_keys(compiler, object, &candidate, &candidate.bindings[i], user);
    object->candidates[object->candidate_count++] = candidate;
}

static void place_record(struct path_walk *walk, struct candidate candidate, bool takes_arrays)
{
    struct source_plan *source = walk->compiler->source;
    if (!walk->node->openings)
        add_opening(walk, create_object(walk->compiler, source->record_count), false, false);
    walk->node->openings->takes_arrays |= takes_arrays;
    struct object_plan *object = walk->node->openings->object;
    if (!object->candidate_count ||
        object->candidates[object->candidate_count - 1].record != candidate.record)
        add_candidate(walk->compiler, object, candidate, candidate.record->fields,
                      candidate.record->field_count);
}

static void add_record(struct compiler *compiler, struct source_plan *source, uint32_t index)
{
    const struct structure_kind *kind = kind_of(compiler);
    const struct record_plan *record = &source->records[index];
    const struct expression *paths = record->declaration->paths;
    paths = paths ? paths : source->declaration->source->paths;
    if (!paths || kind->has_queries)
        paths = text_path(compiler, kind->has_queries ? record->name : kind->default_path,
                          record->declaration->place);
    bool is_tuple = !kind->has_queries && has_indexed_field(record->fields, record->field_count);
    for (const struct expression *path = paths; path; path = path->next) {
        struct path_walk walk = {compiler, source->paths, 1, .is_record = true};
        walk_path(&walk, path, false);
        bool is_exact = walk.ends_in_element || is_tuple || !kind->has_arrays;
        if (!kind->has_queries)
            place_record(
                &walk, (struct candidate){record, index, .yields = walk.node == source->paths && paths->next},
                is_exact);
        if (!is_exact) {
            step_to_any_element(&walk);
            place_record(&walk, (struct candidate){record, index}, true);
        }
    }
}

void compile_paths(struct compiler *compiler, struct source_plan *source)
{
    source->paths = COMPILER_NEW(compiler, struct path_node, 1);
    source->paths->slot = NO_SLOT;
    for (uint32_t i = 0; i < source->record_count && compiler->diagnostics->count == 0; i++)
        add_record(compiler, source, i);
}
