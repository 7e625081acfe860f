/* Which script imports which, and the checked project of each root. */
#include "cli/lsp/workspace.h"

#include <stdlib.h>
#include <string.h>

/* ---- Imports ---- */

void file_drop_imports(script_file *file)
{
    while (file->imports.count > 0)
        free(file->imports.at[--file->imports.count].path);
}

static void add_import(void *user, const char *path, seq_span at)
{
    script_file *file = user;
    const char *name = strrchr(file->path, '/');
    int folder = name && *path != '/' ? (int)(name + 1 - file->path) : 0;
    array_push(file->imports,
               (script_import){.path = formatted("%.*s%s", folder, file->path, path), .at = at});
}

static void link_imports(script_workspace *workspace, script_file *file)
{
    if (file->imports_revision != file->revision) {
        seq_source source = file_source(file);
        file_drop_imports(file);
        seq_source_imports(&source, add_import, file);
        file->imports_revision = file->revision;
    }
    for (size_t i = 0; i < file->imports.count; i++) {
        script_import *import = &file->imports.at[i];
        if (!import->file || !import->file->exists)
            import->file = workspace_find(workspace, import->path);
        if (import->file)
            array_push(import->file->importers, file);
    }
}

/* Makes it a root, in place of all that it leads to. */
static void make_root(const script_workspace *workspace, script_file *root, file_array *pending)
{
    root->visit = workspace->visit;
    array_push(*pending, root);
    while (pending->count > 0) {
        const script_file *file = pending->at[--pending->count];
        for (size_t i = 0; i < file->imports.count; i++) {
            script_file *next = file->imports.at[i].file;
            if (!next)
                continue;
            next->is_root = false;
            if (next->visit != workspace->visit)
                array_push(*pending, next);
            next->visit = workspace->visit;
        }
    }
    root->is_root = true;
}

/* Of scripts that import each other in a circle, the first is the root. */
void workspace_refresh(script_workspace *workspace)
{
    file_array *files = &workspace->files, pending = {0};
    workspace_reread(workspace);
    for (size_t i = 0; i < files->count; i++)
        files->at[i]->importers.count = 0;
    for (size_t i = 0; i < files->count; i++)
        link_imports(workspace, files->at[i]);
    workspace->visit++;
    for (size_t i = 0; i < files->count; i++)
        if (files->at[i]->visit != workspace->visit)
            make_root(workspace, files->at[i], &pending);
    free(pending.at);
}

/* ---- Projects ---- */

typedef struct project_reader {
    script_workspace *workspace;
    script_file *root;
    name_table names; /* under which files were supplied */
    file_array files; /* as `names` numbers them */
} project_reader;

static bool supply_import(void *user, const char *path, seq_source *source)
{
    project_reader *reader = user;
    script_file *file = workspace_find(reader->workspace, path);
    reader->root->lacks_import |= !file;
    if (!file)
        return false;
    /* A file that is reached by a second path adds nothing. */
    bool is_new = file->visit != reader->workspace->visit;
    file->visit = reader->workspace->visit;
    *source = is_new ? file_source(file) : (seq_source){0};
    if (names_add(&reader->names, path) == reader->files.count)
        array_push(reader->files, file);
    return true;
}

void file_drop_project(script_file *file)
{
    seq_project_free(file->project);
    file->project = NULL;
}

static void read_project(script_workspace *workspace, script_file *root)
{
    project_reader reader = {.workspace = workspace, .root = root};
    seq_source source = file_source(root);
    file_drop_project(root);
    root->members.count = 0;
    root->lacks_import = false;
    root->visit = ++workspace->visit;
    root->project = allocated(seq_project_read(
        &source, &(seq_compile_options){.import = supply_import, .user = &reader}));
    root->project_revision = workspace->revision;
    array_push(root->members, root);
    for (uint32_t i = 1; seq_project_source(root->project, i, &source); i++)
        array_push(
            root->members,
            reader.files.at[names_find_key(&reader.names, source.name, strlen(source.name))]);
    /* The others were refused, as being no scripts. */
    root->lacks_import |= root->members.count <= reader.files.count;
    names_free(&reader.names);
    free(reader.files.at);
}

bool root_is_current(const script_workspace *workspace, const script_file *root)
{
    for (size_t i = 0; i < root->members.count; i++)
        if (root->members.at[i]->revision > root->project_revision)
            return false;
    return root->members.count > 0 &&
           (!root->lacks_import || root->project_revision == workspace->revision);
}

void root_check(script_workspace *workspace, script_file *root)
{
    if (!root->project || !root_is_current(workspace, root))
        read_project(workspace, root);
}

file_use workspace_use(script_workspace *workspace, script_file *root, const script_file *file)
{
    root_check(workspace, root);
    for (uint32_t i = 0; i < root->members.count; i++)
        if (root->members.at[i] == file)
            return (file_use){root, i};
    return (file_use){0};
}

/* The file, and all that lead to it. */
static file_array list_importers(script_workspace *workspace, script_file *file)
{
    file_array found = {0};
    file->visit = ++workspace->visit;
    array_push(found, file);
    for (size_t i = 0; i < found.count; i++) {
        for (size_t k = 0; k < found.at[i]->importers.count; k++) {
            script_file *importer = found.at[i]->importers.at[k];
            if (importer->visit != workspace->visit)
                array_push(found, importer);
            importer->visit = workspace->visit;
        }
    }
    return found;
}

file_array workspace_roots(script_workspace *workspace, script_file *file)
{
    file_array importers = list_importers(workspace, file), roots = {0};
    for (int wants_open = 1; wants_open >= 0; wants_open--)
        for (size_t i = 0; i < importers.count; i++)
            if (importers.at[i]->is_root && importers.at[i]->is_open == wants_open)
                array_push(roots, importers.at[i]);
    free(importers.at);
    return roots;
}

/* A root that is past a limit of the compiler may never come to the file. */
file_use workspace_first_use(script_workspace *workspace, script_file *file)
{
    file_array roots = workspace_roots(workspace, file);
    file_use use = roots.count > 0 ? workspace_use(workspace, roots.at[0], file) : (file_use){0};
    free(roots.at);
    return use.root ? use : workspace_use(workspace, file, file);
}
