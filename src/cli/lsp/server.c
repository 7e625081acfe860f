/* The server's life from `initialize` to `exit`, the editor's changes, and who answers what. */
#include "cli/lsp/server.h"

#include "cli/lsp/requests.h"
#include "cli/lsp/uri.h"

#include <stdlib.h>
#include <string.h>

typedef enum server_phase { PHASE_NEW, PHASE_RUNNING, PHASE_SHUT_DOWN } server_phase;

enum { SYNC_INCREMENTAL = 2, MESSAGE_WARNING = 2 };

struct language_server {
    FILE *output;
    byte_array input; /* the start of a message */
    server_phase phase;
    bool has_ended;
    client_abilities client;
    script_workspace workspace;
    bool has_warned_of_scan;
    bool may_be_outdated;        /* a file may have changed since the last diagnostics */
    uint64_t published_revision; /* the workspace's, at that time */
    file_array unchecked;        /* roots that are checked when there is time */
};

/* The member at a path such as "textDocument.uri", or NULL. */
static json_t *member_at(json_t *value, const char *path)
{
    for (size_t size; value && *path; path += size + (path[size] == '.')) {
        size = strcspn(path, ".");
        value = json_object_getn(value, path, size);
    }
    return value;
}

static void scan_folders(language_server *server)
{
    if (workspace_scan(&server->workspace) || server->has_warned_of_scan)
        return;
    server->has_warned_of_scan = true;
    wire_notify(server->output, "window/showMessage",
                json_made("{siss}", "type", MESSAGE_WARNING, "message",
                          "seq: the workspace has too many files to search, so a rename may miss "
                          "scripts that are not open"));
}

static void update_diagnostics(language_server *server)
{
    if (!server->may_be_outdated || server->phase != PHASE_RUNNING || server->has_ended)
        return;
    workspace_refresh(&server->workspace);
    publish_diagnostics(&server->workspace, &server->client, server->published_revision,
                        &server->unchecked, server->output);
    server->published_revision = server->workspace.revision;
    server->may_be_outdated = false;
}

/* ---- Starting ---- */

static bool lists_markdown(json_t *abilities, const char *path)
{
    const char *first = json_string_value(json_array_get(member_at(abilities, path), 0));
    return first && strcmp(first, "markdown") == 0;
}

static client_abilities read_abilities(json_t *all)
{
    json_t *text = json_object_get(all, "textDocument");
    json_t *signature = member_at(text, "signatureHelp.signatureInformation");
    return (client_abilities){
        .has_markdown_hover = lists_markdown(text, "hover.contentFormat"),
        .has_markdown_completion =
            lists_markdown(text, "completion.completionItem.documentationFormat"),
        .has_markdown_signature = lists_markdown(signature, "documentationFormat"),
        .has_parameter_offsets =
            json_is_true(member_at(signature, "parameterInformation.labelOffsetSupport")),
        .has_nested_outline =
            json_is_true(member_at(text, "documentSymbol.hierarchicalDocumentSymbolSupport")),
        .has_related_information =
            json_is_true(member_at(text, "publishDiagnostics.relatedInformation")),
        .can_watch_files =
            json_is_true(member_at(all, "workspace.didChangeWatchedFiles.dynamicRegistration"))};
}

static void add_folder(language_server *server, const json_t *uri)
{
    char *path = json_is_string(uri) ? path_of_uri(json_string_value(uri)) : NULL;
    if (path)
        array_push(server->workspace.folders, path);
}

static json_t *initialize(language_server *server, json_t *params)
{
    const json_t *folders = json_object_get(params, "workspaceFolders");
    for (size_t i = 0; i < json_array_size(folders); i++)
        add_folder(server, json_object_get(json_array_get(folders, i), "uri"));
    if (json_array_size(folders) == 0)
        add_folder(server, json_object_get(params, "rootUri"));
    server->client = read_abilities(json_object_get(params, "capabilities"));
    server->phase = PHASE_RUNNING;
    /* clang-format off */
    return json_made("{s{ssss} s{ss s{sbsisb} s{s[s]} s{s[ss]} s{sb} s{s[s]} sb sb sb sb sb}}",
        "serverInfo", "name", "seqrun", "version", SEQ_VERSION,
        "capabilities",
        "positionEncoding", "utf-16",
        "textDocumentSync", "openClose", true, "change", SYNC_INCREMENTAL, "save", true,
        "completionProvider", "triggerCharacters", ".",
        "signatureHelpProvider", "triggerCharacters", "(", ",",
        "renameProvider", "prepareProvider", true,
        "codeActionProvider", "codeActionKinds", "quickfix",
        "hoverProvider", true,
        "definitionProvider", true,
        "referencesProvider", true,
        "documentSymbolProvider", true,
        "documentFormattingProvider", true);
    /* clang-format on */
}

/* ---- Notifications ---- */

static void on_initialized(language_server *server, json_t *params)
{
    (void)params;
    if (server->client.can_watch_files)
        wire_ask(server->output, "client/registerCapability",
                 json_made("{s[{sssss{s[{ss}]}}]}", "registrations", "id", "scripts", "method",
                           "workspace/didChangeWatchedFiles", "registerOptions", "watchers",
                           "globPattern", "**/*.seq"));
    scan_folders(server);
}

static script_file *open_file_of(const language_server *server, json_t *params)
{
    const char *uri = json_string_value(member_at(params, "textDocument.uri"));
    return uri ? workspace_find_open(&server->workspace, uri) : NULL;
}

/* `change` has a text, and a range unless it replaces all. */
static void apply_change(language_server *server, script_file *file, const json_t *change)
{
    const json_t *text = json_object_get(change, "text"), *range = json_object_get(change, "range");
    bool is_whole = !range || json_is_null(range);
    uint32_t start = 0, end = (uint32_t)file->text.bytes.count;
    if (!json_is_string(text) || (!is_whole && !buffer_offsets(&file->text, range, &start, &end))) {
        file->is_unsure = true;
        return;
    }
    file->is_unsure &= !is_whole;
    workspace_edit(&server->workspace, file, start, end, json_string_value(text),
                   json_string_length(text));
}

static void on_open(language_server *server, json_t *params)
{
    const char *uri = json_string_value(member_at(params, "textDocument.uri"));
    if (!uri)
        return;
    script_file *file = workspace_open(&server->workspace, uri);
    file->version = json_integer_value(member_at(params, "textDocument.version"));
    apply_change(server, file, json_object_get(params, "textDocument"));
}

static void on_change(language_server *server, json_t *params)
{
    script_file *file = open_file_of(server, params);
    const json_t *changes = json_object_get(params, "contentChanges");
    if (!file)
        return;
    file->version = json_integer_value(member_at(params, "textDocument.version"));
    for (size_t i = 0; i < json_array_size(changes); i++)
        apply_change(server, file, json_array_get(changes, i));
}

static void on_close(language_server *server, json_t *params)
{
    script_file *file = open_file_of(server, params);
    if (file)
        workspace_close(&server->workspace, file);
}

/* The files that it knows are looked at before all diagnostics, so only new ones need finding. */
static void on_files_changed(language_server *server, json_t *params)
{
    const json_t *changes = json_object_get(params, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(changes, i), "uri"));
        char *path = uri ? path_of_uri(uri) : NULL;
        if (path)
            workspace_find(&server->workspace, path);
        free(path);
    }
}

static void take_notification(language_server *server, const char *method, json_t *params)
{
    static const struct {
        const char *method;
        void (*take)(language_server *, json_t *);
    } notifications[] = {{"initialized", on_initialized},
                         {"textDocument/didOpen", on_open},
                         {"textDocument/didChange", on_change},
                         {"textDocument/didClose", on_close},
                         {"textDocument/didSave", on_files_changed},
                         {"workspace/didChangeWatchedFiles", on_files_changed}};
    server->has_ended = strcmp(method, "exit") == 0;
    for (size_t i = 0; i < COUNT_OF(notifications) && server->phase == PHASE_RUNNING; i++) {
        if (strcmp(method, notifications[i].method) == 0) {
            notifications[i].take(server, params);
            server->may_be_outdated = true;
        }
    }
}

/* ---- Requests ---- */

typedef struct request_row {
    const char *method;
    request_handler *answer;
    bool has_position;
    bool needs_all_files; /* even those that have appeared without a word from the editor */
} request_row;

static const request_row requests[] = {
    {"textDocument/hover", answer_hover, true, false},
    {"textDocument/completion", answer_completion, true, false},
    {"textDocument/signatureHelp", answer_signature, true, false},
    {"textDocument/definition", answer_definition, true, false},
    {"textDocument/references", answer_references, true, true},
    {"textDocument/prepareRename", answer_prepare_rename, true, false},
    {"textDocument/rename", answer_rename, true, true},
    {"textDocument/documentSymbol", answer_outline, false, false},
    {"textDocument/formatting", answer_formatting, false, false},
    {"textDocument/codeAction", answer_code_actions, false, false},
};

static script_file *file_of(language_server *server, json_t *params)
{
    const char *uri = json_string_value(member_at(params, "textDocument.uri"));
    script_file *file = open_file_of(server, params);
    char *path = uri && !file ? path_of_uri(uri) : NULL;
    if (path)
        file = workspace_find(&server->workspace, path);
    free(path);
    return file;
}

static json_t *answer_for_document(language_server *server, const request_row *row,
                                   document_request *request)
{
    /* Quick fixes are taken from the diagnostics. */
    if (row->answer == answer_code_actions)
        update_diagnostics(server);
    if (row->needs_all_files) {
        scan_folders(server);
        server->may_be_outdated = true;
    }
    script_file *file = request->file = file_of(server, request->params);
    if (!file)
        return request_fail(request, RPC_INVALID_PARAMS, "the request names no file that exists");
    workspace_refresh(&server->workspace);
    if (row->has_position &&
        !buffer_offset(&file->text, json_object_get(request->params, "position"),
                       &request->cursor.offset))
        return request_fail(request, RPC_INVALID_PARAMS, "the request has no valid position");
    file_use use = workspace_first_use(&server->workspace, file);
    request->root = use.root;
    request->project = use.root->project;
    request->cursor.file = use.number;
    return row->answer(request);
}

static json_t *answer_request(language_server *server, const char *method,
                              document_request *request)
{
    bool starts = strcmp(method, "initialize") == 0;
    if (server->phase == PHASE_NEW)
        return starts ? initialize(server, request->params)
                      : request_fail(request, RPC_NOT_INITIALIZED, "initialize must come first");
    if (server->phase == PHASE_SHUT_DOWN || starts)
        return request_fail(request, RPC_INVALID_REQUEST,
                            starts ? "initialize may come only once" : "the server has shut down");
    if (strcmp(method, "shutdown") == 0) {
        server->phase = PHASE_SHUT_DOWN;
        return json_null();
    }
    for (const request_row *row = requests; row < requests + COUNT_OF(requests); row++)
        if (strcmp(method, row->method) == 0)
            return answer_for_document(server, row, request);
    return request_fail(request, RPC_METHOD_NOT_FOUND, "the server has no such method");
}

static void take_request(language_server *server, json_t *id, const char *method, json_t *params)
{
    document_request request = {
        .workspace = &server->workspace, .client = &server->client, .params = params};
    json_t *result = answer_request(server, method, &request);
    if (result)
        wire_respond(server->output, id, result);
    else
        wire_refuse(server->output, id, request.error, request.cause);
    free(request.cause);
}

/* ---- Messages ---- */

/* The caller frees it. */
static char *id_key(const json_t *id)
{
    return allocated(json_dumps(id ? id : json_null(), JSON_ENCODE_ANY));
}

/* For the key of each id that is cancelled, the index of the last message that says so. */
static json_t *find_cancellations(const json_t *messages)
{
    json_t *cancellations = allocated(json_object());
    for (size_t i = 0; i < json_array_size(messages); i++) {
        json_t *message = json_array_get(messages, i);
        const char *method = json_string_value(json_object_get(message, "method"));
        if (method && strcmp(method, "$/cancelRequest") == 0) {
            char *key = id_key(member_at(message, "params.id"));
            json_put(cancellations, key, json_integer((json_int_t)i));
            free(key);
        }
    }
    return cancellations;
}

static bool is_cancelled(const json_t *cancellations, const json_t *id, size_t index)
{
    char *key = id_key(id);
    json_int_t at = json_integer_value(json_object_get(cancellations, key));
    free(key);
    return at > (json_int_t)index;
}

/* A message that cannot be read may have been an edit of any open file. */
static void take_unreadable(language_server *server, const char *cause)
{
    for (size_t i = 0; i < server->workspace.files.count; i++)
        server->workspace.files.at[i]->is_unsure = server->workspace.files.at[i]->is_open;
    wire_refuse(server->output, NULL, RPC_PARSE_ERROR, cause);
}

static void take_message(language_server *server, json_t *message, size_t index,
                         const json_t *cancellations)
{
    json_t *id = json_object_get(message, "id"), *params = json_object_get(message, "params");
    const char *method = json_string_value(json_object_get(message, "method"));
    bool has_id = json_is_integer(id) || json_is_string(id);
    bool is_response = json_object_get(message, "result") || json_object_get(message, "error");
    if (json_is_string(message))
        take_unreadable(server, json_string_value(message));
    else if (method && !id)
        take_notification(server, method, params);
    else if (method && has_id && is_cancelled(cancellations, id, index))
        wire_refuse(server->output, id, RPC_CANCELLED, "the request was cancelled");
    else if (method && has_id)
        take_request(server, id, method, params);
    else if (!is_response)
        wire_refuse(server->output, has_id ? id : NULL, RPC_INVALID_REQUEST,
                    "a request has a method, and a whole number or a string as its id");
}

bool lsp_receive(language_server *server, const char *bytes, size_t size)
{
    array_reserve(server->input, server->input.count + size + 1);
    memcpy(server->input.at + server->input.count, bytes, size);
    server->input.count += size;
    json_t *messages = allocated(json_array());
    const char *fault = wire_receive(&server->input, messages);
    json_t *cancellations = find_cancellations(messages);
    for (size_t i = 0; i < json_array_size(messages) && !server->has_ended; i++)
        take_message(server, json_array_get(messages, i), i, cancellations);
    json_decref(cancellations);
    json_decref(messages);
    if (fault && !server->has_ended) {
        fail(STATUS_FAILED, "%s", fault);
        server->has_ended = true;
    }
    update_diagnostics(server);
    return !server->has_ended;
}

bool lsp_work(language_server *server)
{
    if (server->unchecked.count == 0)
        return false;
    script_file *root = server->unchecked.at[--server->unchecked.count];
    diagnose_root(&server->workspace, &server->client, root);
    file_drop_project(root);
    server->may_be_outdated = server->unchecked.count == 0;
    update_diagnostics(server);
    return true;
}

language_server *lsp_start(FILE *output, bool has_disk)
{
    language_server *server = allocate(1, sizeof *server);
    server->output = output;
    server->workspace.has_disk = has_disk;
    return server;
}

exit_status lsp_stop(language_server *server)
{
    exit_status status = server->phase == PHASE_SHUT_DOWN ? STATUS_OK : STATUS_FAILED;
    workspace_free(&server->workspace);
    free(server->input.at);
    free(server->unchecked.at);
    free(server);
    return status;
}
