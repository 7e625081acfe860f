/* Hovers, completions, signatures and outlines. */
#include "cli/lsp/requests.h"
#include "cli/timeline/plot.h"

#include <stdlib.h>
#include <string.h>

enum { HOVER_PLOT_WIDTH = 24, HOVER_PLOT_HEIGHT = 7 };

/* The protocol's CompletionItemKind and SymbolKind for each sort. */
static const struct {
    int completion, symbol;
} kinds[] = {
    [SEQ_SORT_KEYWORD] = {14, 20}, [SEQ_SORT_CLAUSE] = {14, 20},   [SEQ_SORT_TYPE] = {25, 26},
    [SEQ_SORT_EASING] = {20, 22},  [SEQ_SORT_CONSTANT] = {21, 14}, [SEQ_SORT_VARIABLE] = {6, 13},
    [SEQ_SORT_OBJECT] = {6, 19},   [SEQ_SORT_PROPERTY] = {10, 7},  [SEQ_SORT_EVENT] = {23, 24},
    [SEQ_SORT_FUNCTION] = {3, 12}, [SEQ_SORT_METHOD] = {2, 6},     [SEQ_SORT_MACHINE] = {7, 5},
    [SEQ_SORT_STATE] = {20, 22},
};

typedef struct description_answer {
    document_request *request;
    json_t *result;
} description_answer;

/* ---- Markup ---- */

static void draw_easing(FILE *file, const seq_description *description)
{
    seq_vm *vm = allocated(seq_vm_create(NULL, NULL));
    seq_ease ease =
        description->curve.count > 0 ? seq_ease_create(vm, &description->curve) : description->ease;
    dot_plot plot = plot_curve(vm, ease, HOVER_PLOT_WIDTH, HOVER_PLOT_HEIGHT);
    for (size_t line = 0; line < plot.height; line++) {
        bool is_end = plot_line(&plot, 1) == line, is_start = plot_line(&plot, 0) == line;
        fputs(is_end ? "1 ┤" : is_start ? "0 ┤" : "  │", file);
        for (size_t x = 0; x < plot.width; x++)
            fputs(plot_glyph(&plot, line, x).text, file);
        fputc('\n', file);
    }
    seq_vm_destroy(vm);
}

static size_t most_backticks(const char *text)
{
    size_t most = 0;
    while ((text = strchr(text, '`'))) {
        size_t count = strspn(text, "`");
        most = count > most ? count : most;
        text += count;
    }
    return most;
}

static void write_fence(FILE *file, size_t size, const char *language)
{
    while (size-- > 0)
        fputc('`', file);
    fprintf(file, "%s\n", language);
}

/* The comment and the heading stand in a block of code, so that no text of a script is markup. */
static json_t *markup(const seq_description *description, const char *heading, bool is_markdown)
{
    char *text;
    size_t size;
    FILE *file = allocated(open_memstream(&text, &size));
    const char *comment = description->comment;
    size_t fence = strlen("```") + most_backticks(comment) + most_backticks(heading);
    if (*comment || *heading) {
        if (is_markdown)
            write_fence(file, fence, "seq");
        fprintf(file, "%s%s%s\n", comment, *comment && *heading ? "\n" : "", heading);
        if (is_markdown)
            write_fence(file, fence, "");
    }
    if (description->has_shape) {
        fputs(is_markdown ? "```text\n" : "", file);
        draw_easing(file, description);
        fputs(is_markdown ? "```\n" : "", file);
    }
    memory_file_close(file);
    json_t *made = json_made("{ssso}", "kind", is_markdown ? "markdown" : "plaintext", "value",
                             wire_string(text));
    free(text);
    return made;
}

/* Only the comment, since drawing every easing of a list would take long. */
static void add_documentation(json_t *item, seq_description description, bool is_markdown)
{
    description.has_shape = false;
    if (*description.comment)
        json_put(item, "documentation", markup(&description, "", is_markdown));
}

/* ---- Answers ---- */

static void take_hover(void *user, const seq_description *description)
{
    description_answer *answer = user;
    document_request *request = answer->request;
    answer->result = json_made(
        "{soso}", "contents",
        markup(description, description->heading, request->client->has_markdown_hover), "range",
        buffer_range(&request->file->text, description->at.start, description->at.end));
}

json_t *answer_hover(document_request *request)
{
    description_answer answer = {request, json_null()};
    seq_project_hover(request->project, request->cursor, take_hover, &answer);
    return answer.result;
}

static void take_completion(void *user, const seq_description *description)
{
    description_answer *answer = user;
    json_t *item = json_made("{sosiso}", "label", wire_string(description->name), "kind",
                             kinds[description->sort].completion, "sortText",
                             json_sprintf("%07zu", json_array_size(answer->result)));
    if (*description->heading)
        json_put(item, "detail", wire_string(description->heading));
    add_documentation(item, *description, answer->request->client->has_markdown_completion);
    json_push(answer->result, item);
}

json_t *answer_completion(document_request *request)
{
    description_answer answer = {request, allocated(json_array())};
    seq_project_complete(request->project, request->cursor, take_completion, &answer);
    return answer.result;
}

static json_t *parameter_label(const char *heading, uint32_t start, uint32_t end, bool has_offsets)
{
    if (!has_offsets) {
        char *text = formatted("%.*s", (int)(end - start), heading + start);
        json_t *label = wire_string(text);
        free(text);
        return label;
    }
    return json_made("[II]", (json_int_t)utf16_length(heading, start),
                     (json_int_t)utf16_length(heading, end));
}

static void take_signature(void *user, const seq_description *description)
{
    description_answer *answer = user;
    const client_abilities *client = answer->request->client;
    json_t *parameters = allocated(json_array());
    for (uint32_t i = 0; i < description->parameter_count; i++)
        json_push(parameters,
                  json_made("{so}", "label",
                            parameter_label(description->heading, description->parameters[i].start,
                                            description->parameters[i].end,
                                            client->has_parameter_offsets)));
    json_t *signature =
        json_made("{soso}", "label", wire_string(description->heading), "parameters", parameters);
    add_documentation(signature, *description, client->has_markdown_signature);
    /* An index past the last parameter would stand for the first. */
    uint32_t active = description->active_parameter, count = description->parameter_count;
    answer->result =
        json_made("{s[o]sisI}", "signatures", signature, "activeSignature", 0, "activeParameter",
                  (json_int_t)(active < count ? active : count - (count > 0)));
}

json_t *answer_signature(document_request *request)
{
    description_answer answer = {request, json_null()};
    seq_project_signature(request->project, request->cursor, take_signature, &answer);
    return answer.result;
}

static void take_declaration(void *user, const seq_description *description)
{
    description_answer *answer = user;
    script_file *file = answer->request->file;
    json_t *list = answer->result;
    json_t *symbol = json_made("{sosi}", "name", wire_string(description->name), "kind",
                               kinds[description->sort].symbol);
    if (!answer->request->client->has_nested_outline) {
        json_put(symbol, "location", file_location(file, description->whole));
        json_push(list, symbol);
        return;
    }
    json_put(symbol, "detail", wire_string(description->heading));
    json_put(symbol, "range",
             buffer_range(&file->text, description->whole.start, description->whole.end));
    json_put(symbol, "selectionRange",
             buffer_range(&file->text, description->at.start, description->at.end));
    if (description->sort == SEQ_SORT_MACHINE)
        json_put(symbol, "children", json_array());
    if (description->sort == SEQ_SORT_STATE)
        list = json_object_get(json_array_get(list, json_array_size(list) - 1), "children");
    json_push(list, symbol);
}

json_t *answer_outline(document_request *request)
{
    description_answer answer = {request, allocated(json_array())};
    seq_project_outline(request->project, request->cursor.file, take_declaration, &answer);
    return answer.result;
}
