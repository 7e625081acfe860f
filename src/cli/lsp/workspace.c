/* Finding files, and keeping their texts. */
#include "cli/lsp/workspace.h"

#include "cli/lsp/uri.h"
#include "cli/run/script.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_SCANNED_ENTRIES = 200000 };

seq_source file_source(const script_file *file)
{
    return (seq_source){file->path, file->text.bytes.at, file->text.bytes.count};
}

void workspace_edit(script_workspace *workspace, script_file *file, size_t start, size_t end,
                    const char *text, size_t size)
{
    buffer_replace(&file->text, start, end, text, size);
    file->revision = ++workspace->revision;
}

static bool is_on_disk(const script_workspace *workspace, const char *path)
{
    return workspace->has_disk && *path == '/';
}

/* An editor hides a byte order mark, and counts its columns without it. */
static void read_file(script_workspace *workspace, script_file *file)
{
    static const char mark[] = "\xef\xbb\xbf";
    byte_array bytes = {0};
    files_free(&file->on_disk);
    file->on_disk = (file_set){0};
    file->exists = is_on_disk(workspace, file->path) &&
                   !files_read(&file->on_disk, file->path, MOST_INPUT_BYTES, &bytes);
    size_t skipped = file->exists && strncmp(bytes.at, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    workspace_edit(workspace, file, 0, file->text.bytes.count,
                   file->exists ? bytes.at + skipped : "",
                   file->exists ? bytes.count - skipped : 0);
    free(bytes.at);
}

void workspace_reread(script_workspace *workspace)
{
    for (size_t i = 0; i < workspace->files.count; i++) {
        script_file *file = workspace->files.at[i];
        if (!file->is_open && files_have_changed(&file->on_disk))
            read_file(workspace, file);
    }
}

/* The same for all paths of one file, even if it has not been saved yet. The caller frees it. */
static char *identity_of(const script_workspace *workspace, const char *path)
{
    if (!is_on_disk(workspace, path))
        return copied(path);
    char *real = realpath(path, NULL);
    if (real)
        return real;
    const char *name = strrchr(path, '/');
    char *folder = formatted("%.*s", (int)(name - path), path);
    real = realpath(folder, NULL);
    char *identity = formatted("%s%s", real ? real : folder, name);
    free(real);
    free(folder);
    return identity;
}

static void name_file(script_file *file, const char *path, const char *uri)
{
    free(file->path);
    free(file->uri);
    file->path = copied(path);
    file->uri = uri ? copied(uri) : uri_of_path(path);
}

/* The file with this identity, which is added if it is new. */
static script_file *file_for(script_workspace *workspace, const char *identity)
{
    name_id id = names_add(&workspace->identities, identity);
    if (id == workspace->files.count)
        array_push(workspace->files, allocate(1, sizeof(script_file)));
    return workspace->files.at[id];
}

script_file *workspace_find(script_workspace *workspace, const char *path)
{
    char *identity = identity_of(workspace, path);
    name_id id = names_find_key(&workspace->identities, identity, strlen(identity));
    script_file *file = id == NO_NAME ? NULL : workspace->files.at[id];
    struct stat about;
    if (!file && is_on_disk(workspace, path) && stat(path, &about) == 0 && S_ISREG(about.st_mode)) {
        file = file_for(workspace, identity);
        name_file(file, strstr(path, "./") ? identity : path, NULL);
        read_file(workspace, file);
    }
    free(identity);
    return file && file->exists ? file : NULL;
}

script_file *workspace_find_open(const script_workspace *workspace, const char *uri)
{
    for (size_t i = 0; i < workspace->files.count; i++)
        if (workspace->files.at[i]->is_open && strcmp(workspace->files.at[i]->uri, uri) == 0)
            return workspace->files.at[i];
    return NULL;
}

/* ---- Folders ---- */

/* Counts the entries down from `*left`. Hidden folders and links to folders are passed by. */
static void scan_folder(script_workspace *workspace, const char *folder, bool goes_down,
                        size_t *left)
{
    DIR *entries = is_on_disk(workspace, folder) ? opendir(folder) : NULL;
    for (const struct dirent *entry; entries && *left > 0 && (entry = readdir(entries)); --*left) {
        const char *name = entry->d_name, *extension = strrchr(name, '.');
        if (*name == '.' || strcmp(name, "node_modules") == 0)
            continue;
        char *path =
            formatted("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
        struct stat about;
        if (goes_down && lstat(path, &about) == 0 && S_ISDIR(about.st_mode))
            scan_folder(workspace, path, true, left);
        else if (extension && strcmp(extension, ".seq") == 0)
            workspace_find(workspace, path);
        free(path);
        if (*left == 0)
            break;
    }
    if (entries)
        closedir(entries);
}

/* The scripts beside an open one may import it, even if the editor names no folder. */
static void scan_beside(script_workspace *workspace, const script_file *file)
{
    const char *name = strrchr(file->path, '/');
    char *folder = formatted("%.*s", name ? (int)(name + 1 - file->path) : 0, file->path);
    scan_folder(workspace, folder, false, &(size_t){MOST_SCANNED_ENTRIES});
    free(folder);
}

bool workspace_scan(script_workspace *workspace)
{
    size_t left = MOST_SCANNED_ENTRIES;
    for (size_t i = 0; i < workspace->folders.count; i++)
        scan_folder(workspace, workspace->folders.at[i], true, &left);
    for (size_t i = 0; i < workspace->files.count; i++)
        if (workspace->files.at[i]->is_open)
            scan_beside(workspace, workspace->files.at[i]);
    return left > 0;
}

/* ---- Open files ---- */

script_file *workspace_open(script_workspace *workspace, const char *uri)
{
    char *path = path_of_uri(uri), *identity = identity_of(workspace, path ? path : uri);
    script_file *file = workspace_find_open(workspace, uri);
    if (!file) {
        file = file_for(workspace, identity);
        /* A second buffer for one file, by way of a link, has a text of its own. */
        if (file->is_open)
            file = file_for(workspace, uri);
    }
    name_file(file, path ? path : uri, uri);
    file->is_open = file->exists = true;
    file->is_unsure = false;
    workspace_edit(workspace, file, 0, file->text.bytes.count, "", 0);
    scan_beside(workspace, file);
    free(identity);
    free(path);
    return file;
}

void workspace_close(script_workspace *workspace, script_file *file)
{
    file->is_open = file->is_unsure = false;
    /* A second buffer must not stay as a second copy of its file. */
    name_id id = names_find_key(&workspace->identities, file->uri, strlen(file->uri));
    if (id != NO_NAME && workspace->files.at[id] == file)
        *file->path = '\0';
    read_file(workspace, file);
}

void workspace_free(script_workspace *workspace)
{
    for (size_t i = 0; i < workspace->files.count; i++) {
        script_file *file = workspace->files.at[i];
        file_drop_project(file);
        file_drop_imports(file);
        free(file->imports.at);
        free(file->importers.at);
        free(file->members.at);
        json_decref(file->published);
        json_decref(file->diagnostics);
        files_free(&file->on_disk);
        buffer_free(&file->text);
        free(file->path);
        free(file->uri);
        free(file);
    }
    for (size_t i = 0; i < workspace->folders.count; i++)
        free(workspace->folders.at[i]);
    free(workspace->folders.at);
    free(workspace->files.at);
    names_free(&workspace->identities);
}
