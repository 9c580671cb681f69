#include "input/table/commit_fields.h"

#include "sample/coded_field.h"

/* One column of one group, on its way into the series' field. */
struct coder {
    const struct batch *batch;
    const uint32_t *rows; /* those of the group that the series holds, in their order */
    size_t count, group, column;
    struct coded_field *field;
    bool has_commas;
    struct buffer *text;
    uint64_t bytes;
};

/* A text's code holds for one group, and until the field is rounded. */
static inline uint32_t coding_mark(const struct coder *coder)
{
    return (uint32_t)(2 * coder->group + 1 + coder->field->is_rounded);
}

static bool code_text(struct coder *coder, struct cell_text *text)
{
    const char *string = coder->batch->fields.bytes + text->start;
    struct span content = cell_content((struct span){string, text->length});
    if (content.length < text->length || strchr(string, '"')) {
        coder->text->length = 0;
        pdist_append_string_of(coder->text, content);
        if (coder->text->failed)
            return false;
        string = coder->text->text;
    }
    bool done =
        pdist_field_code_text(coder->field, string, coder->has_commas, &text->code, &coder->bytes);
    text->coded_for = coding_mark(coder);
    return done;
}

/* This and the next return false if memory ran out. */
static inline bool code_token(struct coder *coder, cell_token token, field_code *code)
{
    if (token >= WHOLE_TOKEN) {
        *code = known_code_of_whole(coder->field, token - WHOLE_TOKEN);
        return *code != NO_TEXT ||
               pdist_field_code_whole(coder->field, token - WHOLE_TOKEN, code, &coder->bytes);
    }
    struct cell_text *text = &coder->batch->fields.texts[token];
    bool done = text->coded_for == coding_mark(coder) || code_text(coder, text);
    *code = text->code;
    return done;
}

static bool code_column(struct coder *coder, size_t width)
{
    const struct field_cells *cells = &coder->batch->fields;
    const cell_token *tokens = cells->tokens + coder->column;
    const size_t *places = coder->batch->places;
    const uint32_t *rows = coder->rows;
    struct coded_field *field = coder->field;
    size_t count = coder->count, first = places[rows[0]], end = places[rows[count - 1]] + 1;
    bool is_one_stretch = cells->columns[coder->column].stretches == 1 && end - first == count;
    field_code code = NO_TEXT;
    if (is_one_stretch && !code_token(coder, *tokens, &code))
        return false;
    if (is_one_stretch && code == NO_TEXT)
        return true;
    if (!pdist_field_extend(field, end, &coder->bytes))
        return false;
    if (is_one_stretch) {
        /* Each copy doubles what is filled. */
        field_code *codes = field->codes + first;
        codes[0] = code;
        for (size_t filled = 1; filled < count; filled *= 2)
            memcpy(codes + filled, codes, min_size(filled, count - filled) * sizeof *codes);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (!code_token(coder, tokens[rows[i] * width], &code))
            return false;
        if (field->is_dropped)
            break;
        field->codes[places[rows[i]]] = code;
    }
    return true;
}

/* Moves the rows that a series holds to the front, and counts them. */
static size_t keep_held_rows(const size_t *places, uint32_t *rows, size_t count)
{
    size_t held = 0;
    for (size_t i = 0; i < count; i++)
        if (places[rows[i]] != NOT_HELD)
            rows[held++] = rows[i];
    return held;
}

pdist_status pdist_commit_fields(const struct plan *plan, const struct batch *batch,
                                 struct builder *builder, struct buffer *text)
{
    struct coder coder = {.batch = batch, .text = text};
    for (; coder.group < batch->keys.count; coder.group++) {
        const struct group *group = &batch->groups[coder.group];
        uint32_t *rows = batch->grouped_rows + group->start;
        coder.rows = rows;
        coder.count = keep_held_rows(batch->places, rows, group->count);
        const char *name = plan->field_names.text;
        for (size_t i = 0; coder.count > 0 && i < plan->field_count; i++) {
            coder.column = i;
            coder.has_commas = plan->field_has_commas[i];
            if (!pdist_fields_open(&builder->data.series[group->series]->fields, name, i,
                                   &coder.field, &coder.bytes) ||
                (coder.field && !code_column(&coder, plan->field_count)))
                return pdist_fail_memory(builder->failure);
            name += strlen(name) + 1;
        }
    }
    return pdist_builder_spend(builder, coder.bytes);
}
