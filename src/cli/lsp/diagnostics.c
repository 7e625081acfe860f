/* Errors and warnings, as the editor shows them. */
#include "cli/lsp/requests.h"

#include <stdlib.h>

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING = 2 };

json_t *file_location(script_file *file, seq_span at)
{
    return json_made("{ssso}", "uri", file->uri, "range",
                     buffer_range(&file->text, at.start, at.end));
}

json_t *diagnostic_json(const client_abilities *client, const script_file *root,
                        const seq_diagnostic *diagnostic)
{
    seq_span at = diagnostic->at, note_at = diagnostic->note_at;
    bool is_related = diagnostic->note_has_place && client->has_related_information;
    char *text = diagnostic->note && !is_related
                     ? formatted("%s\n%s", diagnostic->text, diagnostic->note)
                     : copied(diagnostic->text);
    json_t *made = json_made(
        "{sosissso}", "range", buffer_range(&root->members.at[at.file]->text, at.start, at.end),
        "severity", diagnostic->severity == SEQ_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING, "source",
        "seq", "message", wire_string(text));
    free(text);
    if (is_related && diagnostic->note)
        json_put(made, "relatedInformation",
                 json_made("[{soso}]", "location",
                           file_location(root->members.at[note_at.file], note_at), "message",
                           wire_string(diagnostic->note)));
    return made;
}

/* Adds the root's diagnostics to the lists, which are kept by URI. A file that several roots import
 * gets each of its own just once. */
static void gather_diagnostics(const client_abilities *client, const script_file *root,
                               json_t *lists)
{
    seq_diagnostic diagnostic;
    for (uint32_t i = 0; seq_project_diagnostic(root->project, i, &diagnostic); i++) {
        const char *uri = root->members.at[diagnostic.at.file]->uri;
        if (!json_object_get(lists, uri))
            json_put(lists, uri, json_array());
        json_push_once(json_object_get(lists, uri), diagnostic_json(client, root, &diagnostic));
    }
}

static void publish_list(script_file *file, json_t *list, uint64_t since, FILE *output)
{
    bool is_same = list ? json_equal(list, file->published) : !file->published;
    if (is_same && !(file->is_open && file->revision > since))
        return;
    json_decref(file->published);
    file->published = json_incref(list);
    json_t *params = json_made("{ssso}", "uri", file->uri, "diagnostics",
                               list ? json_incref(list) : json_array());
    if (file->is_open)
        json_put(params, "version", json_integer(file->version));
    wire_notify(output, "textDocument/publishDiagnostics", params);
}

void publish_diagnostics(script_workspace *workspace, const client_abilities *client,
                         uint64_t since, FILE *output)
{
    json_t *lists = allocated(json_object()), *roots = allocated(json_object());
    for (size_t i = 0; i < workspace->files.count; i++) {
        script_file *file = workspace->files.at[i];
        use_array uses = file->is_open ? workspace_uses(workspace, file) : (use_array){0};
        for (size_t k = 0; k < uses.count; k++) {
            if (!json_object_get(roots, uses.at[k].root->uri))
                gather_diagnostics(client, uses.at[k].root, lists);
            json_put(roots, uses.at[k].root->uri, json_true());
        }
        free(uses.at);
    }
    for (size_t i = 0; i < workspace->files.count; i++) {
        script_file *file = workspace->files.at[i];
        publish_list(file, json_object_get(lists, file->uri), since, output);
        if (!json_object_get(roots, file->uri))
            file_drop_project(file);
    }
    json_decref(roots);
    json_decref(lists);
}
