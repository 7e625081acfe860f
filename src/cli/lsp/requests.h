/* What the server does for each request about a document. */
#ifndef CLI_LSP_REQUESTS_H
#define CLI_LSP_REQUESTS_H

#include "cli/lsp/wire.h"
#include "cli/lsp/workspace.h"

/* What the editor has said that it can take. */
typedef struct client_abilities {
    bool has_markdown_hover, has_markdown_completion, has_markdown_signature;
    bool has_parameter_offsets, has_nested_outline, has_related_information;
    bool can_watch_files;
} client_abilities;

typedef struct document_request {
    script_workspace *workspace; /* it has been refreshed */
    const client_abilities *client;
    json_t *params;
    script_file *file;
    /* The file's first use, and the request's position in it if it has one. */
    script_file *root;
    seq_project *project;
    seq_cursor cursor;
    rpc_error error;
    char *cause;
} document_request;

/* Gives the result, or else what request_fail gives. */
typedef json_t *request_handler(document_request *request);

static inline json_t *request_fail(document_request *request, rpc_error error, const char *cause)
{
    request->error = error;
    request->cause = copied(cause);
    return NULL;
}

/* ---- descriptions.c ---- */

request_handler answer_hover, answer_completion, answer_signature, answer_outline;

/* ---- references.c ---- */

request_handler answer_definition, answer_references, answer_prepare_rename, answer_rename;

/* ---- edits.c ---- */

request_handler answer_formatting, answer_code_actions;
json_t *text_edit(script_file *file, seq_span at, const char *text);
/* Fails the request unless the server can be sure of the file's text. */
bool request_may_edit(document_request *request, const script_file *file);

/* ---- diagnostics.c ---- */

json_t *file_location(script_file *file, seq_span at);
/* Follows a refresh. Checks the first root of each open file, and sends the diagnostics of all
 * their roots' files if they have changed, or the file has since that revision. The other roots
 * wait in `unchecked` if they are out of date, so that a much imported file is no slower to edit.
 */
void publish_diagnostics(script_workspace *workspace, const client_abilities *client,
                         uint64_t since, file_array *unchecked, FILE *output);
/* Brings the diagnostics that the root holds up to date. */
void diagnose_root(script_workspace *workspace, const client_abilities *client, script_file *root);

#endif
