#include "tdl/sources/text/keys.h"

enum { OTHERS_WIDTH = 3 };

struct keyed_line {
    struct line_decoder *decoder;
    const struct step *step;
    struct cell *cells;
    struct mismatch *mismatch;
    enum fault fault;
    bool *seen; /* for each of the step's parts */
    struct cell *others;
    size_t other_count, other_room;
};

/* The first fault counts, unless a later constant shows that the line is of another kind. */
static void note_fault(struct keyed_line *line, enum fault fault, const struct field_plan *field,
                       struct text key, struct text cell)
{
    if (!fault || (line->fault && (fault != FAULT_CONSTANT || line->fault == FAULT_CONSTANT)))
        return;
    line->fault = fault;
    line->mismatch->field = field;
    line->mismatch->column = key;
    line->mismatch->cell = cell;
}

static bool has_key(const struct field_plan *field, struct text key)
{
    for (const struct expression *name = field->syntax->keys; name; name = name->next)
        if (text_equals(text_of_cell(&name->literal), key))
            return true;
    return false;
}

/* False if no field has the key. */
static bool fill_fields(struct keyed_line *line, struct text key, struct text value)
{
    bool is_known = false;
    for (size_t i = 0; i < line->step->part_count; i++) {
        const struct field_plan *field = line->step->parts[i].field;
        if (!has_key(field, key))
            continue;
        struct cell unused, *cell = field->cell == NO_CELL ? &unused : &line->cells[field->cell];
        enum fault fault = convert_cell(&line->decoder->layouts->notation, field, value, cell);
        note_fault(line, line->seen[i] ? FAULT_KEY_TWICE : fault, field, key, value);
        is_known = line->seen[i] = true;
    }
    return is_known;
}

static int add_other(struct keyed_line *line, struct text key, struct text value)
{
    const size_t row_size = OTHERS_WIDTH * sizeof *line->others;
    if (line->other_count == line->other_room) {
        line->other_room = line->other_room ? 2 * line->other_room : 4;
        struct cell *larger = scratch_take(&line->decoder->scratch, line->other_room * row_size);
        if (!larger)
            return -1;
        line->others =
            line->other_count ? memcpy(larger, line->others, line->other_count * row_size) : larger;
    }
    struct cell *row = line->others + OTHERS_WIDTH * line->other_count++;
    row[0] = cell_text(key);
    row[1] = cell_text(text_of(""));
    row[2] = cell_text(value.bytes ? value : text_of(""));
    return 0;
}

/* Fails only for lack of memory. */
static int take_pairs(struct keyed_line *line, struct cell_cursor cursor)
{
    struct line_decoder *decoder = line->decoder;
    for (;;) {
        struct text key = text_of(""), value = key;
        enum cell_found found =
            lines_next_pair(&decoder->layouts->notation, &cursor, &decoder->scratch, &key, &value);
        if (found == CELL_BADLY_QUOTED)
            note_fault(line, FAULT_KEY_QUOTE, NULL, key, key);
        if (found != CELL_FOUND)
            return found == CELL_NO_MEMORY ? -1 : 0;
        if (value.bytes ? fill_fields(line, key, value) : key.length == 0)
            continue;
        if (line->step->cell != NO_CELL && add_other(line, key, value))
            return -1;
        if (line->step->cell == NO_CELL && !value.bytes)
            note_fault(line, FAULT_NO_PAIR, NULL, key, key);
    }
}

enum fault keys_take(struct line_decoder *decoder, const struct step *step, struct cell_cursor *cursor,
                     struct cell *cells, struct mismatch *mismatch)
{
    struct keyed_line line = {.decoder = decoder, .step = step, .cells = cells, .mismatch = mismatch};
    line.seen = scratch_take(&decoder->scratch, step->part_count * sizeof *line.seen);
    if (line.seen)
        memset(line.seen, 0, step->part_count * sizeof *line.seen);
    if (!line.seen || take_pairs(&line, *cursor)) {
        fail_memory(&decoder->error);
        return FAULT_FATAL;
    }
    cursor->at = cursor->end + 1;
    for (size_t i = 0; i < step->part_count; i++) {
        const struct field_plan *field = step->parts[i].field;
        if (!line.seen[i] && !field->syntax->optional)
            note_fault(&line, FAULT_ABSENT, field, text_of(""), text_of(""));
        if (!line.seen[i] && field->cell != NO_CELL)
            cells[field->cell] = cell_missing();
    }
    if (step->cell != NO_CELL)
        cells[step->cell] = cell_list(line.others, line.other_count);
    return line.fault;
}
