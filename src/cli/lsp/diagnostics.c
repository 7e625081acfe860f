/* Errors and warnings, as the editor shows them. */
#include "cli/lsp/requests.h"

#include <stdlib.h>

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING = 2 };

json_t *file_location(script_file *file, seq_span at)
{
    return json_made("{ssso}", "uri", file->uri, "range",
                     buffer_range(&file->text, at.start, at.end));
}

/* Its `data` is the text of its quick fix, if it has one. */
static json_t *diagnostic_json(const client_abilities *client, const script_file *root,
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
    if (diagnostic->replacement)
        json_put(made, "data", wire_string(diagnostic->replacement));
    if (is_related && diagnostic->note)
        json_put(made, "relatedInformation",
                 json_made("[{soso}]", "location",
                           file_location(root->members.at[note_at.file], note_at), "message",
                           wire_string(diagnostic->note)));
    return made;
}

static json_t *list_for(json_t *lists, const script_file *file)
{
    if (!json_object_get(lists, file->uri))
        json_put(lists, file->uri, json_array());
    return json_object_get(lists, file->uri);
}

static bool is_diagnosed(const script_workspace *workspace, const script_file *root)
{
    return root->diagnostics && root_is_current(workspace, root) &&
           root->diagnostics_revision == root->project_revision;
}

void diagnose_root(script_workspace *workspace, const client_abilities *client, script_file *root)
{
    if (is_diagnosed(workspace, root))
        return;
    root_check(workspace, root);
    json_decref(root->diagnostics);
    root->diagnostics = allocated(json_object());
    root->diagnostics_revision = root->project_revision;
    seq_diagnostic each;
    for (uint32_t i = 0; seq_project_diagnostic(root->project, i, &each); i++)
        json_push(list_for(root->diagnostics, root->members.at[each.at.file]),
                  diagnostic_json(client, root, &each));
}

/* Adds what the root holds to the lists, but for the files that have changed since. A file that
 * several roots import gets each of its own just once. */
static void gather_diagnostics(const script_file *root, json_t *lists)
{
    for (size_t i = 0; i < root->members.count; i++) {
        const script_file *file = root->members.at[i];
        const json_t *own = json_object_get(root->diagnostics, file->uri);
        for (size_t k = 0; k < json_array_size(own) && file->revision <= root->diagnostics_revision;
             k++)
            json_push_once(list_for(lists, file), json_incref(json_array_get(own, k)));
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

/* Gives the roots of the open files, as a table from each one's URI to whether it is a file's
 * first. */
static json_t *diagnose_open_files(script_workspace *workspace, const client_abilities *client)
{
    json_t *wanted = allocated(json_object());
    for (size_t i = 0; i < workspace->files.count; i++) {
        script_file *file = workspace->files.at[i];
        if (!file->is_open)
            continue;
        script_file *first = workspace_first_use(workspace, file).root;
        diagnose_root(workspace, client, first);
        json_put(wanted, first->uri, json_true());
        file_array roots = workspace_roots(workspace, file);
        for (size_t k = 0; k < roots.count; k++)
            if (!json_object_get(wanted, roots.at[k]->uri))
                json_put(wanted, roots.at[k]->uri, json_false());
        free(roots.at);
    }
    return wanted;
}

void publish_diagnostics(script_workspace *workspace, const client_abilities *client,
                         uint64_t since, file_array *unchecked, FILE *output)
{
    json_t *roots = diagnose_open_files(workspace, client), *lists = allocated(json_object());
    unchecked->count = 0;
    for (size_t i = 0; i < workspace->files.count; i++) {
        script_file *file = workspace->files.at[i];
        const json_t *is_first = json_object_get(roots, file->uri);
        if (is_first)
            gather_diagnostics(file, lists);
        if (is_first && !is_diagnosed(workspace, file))
            array_push(*unchecked, file);
        if (!json_is_true(is_first))
            file_drop_project(file);
    }
    for (size_t i = 0; i < workspace->files.count; i++) {
        script_file *file = workspace->files.at[i];
        publish_list(file, json_object_get(lists, file->uri), since, output);
    }
    json_decref(roots);
    json_decref(lists);
}
