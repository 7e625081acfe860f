/* The scripts that the server knows, whether open in the editor or on disk, and which imports
 * which.
 *
 * An imported file may use what its importer declares, so a file is never checked by itself. It is
 * checked as part of each root that leads to it; a root is a script that nothing imports. */
#ifndef CLI_LSP_WORKSPACE_H
#define CLI_LSP_WORKSPACE_H

#include "cli/lsp/buffer.h"
#include "tools/editor/editor.h"

typedef struct script_file script_file;
typedef ARRAY(script_file *) file_array;

typedef struct script_import {
    char *path; /* joined to the importer's folder */
    seq_span at;
    script_file *file; /* NULL while there is none */
} script_import;

/* A file lasts as long as the workspace, even once it has been deleted. */
struct script_file {
    char *path, *uri; /* a buffer that is no file has its URI as its path */
    text_buffer text;
    uint64_t revision; /* the workspace's, when the text last changed */
    bool exists;
    file_set on_disk; /* tells whether the file has been written since it was read */

    bool is_open;   /* the editor has the text, and the disk does not count */
    bool is_unsure; /* an edit of the open text may have been missed */
    json_int_t version;
    json_t *published; /* the diagnostics that the editor has, or NULL */

    ARRAY(script_import) imports;
    uint64_t imports_revision;
    file_array importers;
    bool is_root;
    uint64_t visit; /* the last walk that came here */

    /* What was found when it was last checked as a root. */
    seq_project *project; /* NULL unless requests are likely to need it */
    file_array members;   /* as the project numbers its files */
    uint64_t project_revision;
    bool lacks_import;
    json_t *diagnostics; /* a list for each URI, or NULL */
    uint64_t diagnostics_revision;
};

/* Start from all zeros. */
typedef struct script_workspace {
    bool has_disk; /* otherwise there are only the open files */
    file_array files;
    name_table identities; /* the real path of each file */
    ARRAY(char *) folders;
    uint64_t revision, visit;
} script_workspace;

/* A file as part of one project. */
typedef struct file_use {
    script_file *root;
    uint32_t number;
} file_use;

/* ---- workspace.c ---- */

/* The file that is open under this path, or on disk there; otherwise NULL. */
script_file *workspace_find(script_workspace *workspace, const char *path);
/* The file that is open under this URI, or NULL. */
script_file *workspace_find_open(const script_workspace *workspace, const char *uri);
/* The editor takes the file over, with an empty text. */
script_file *workspace_open(script_workspace *workspace, const char *uri);
void workspace_close(script_workspace *workspace, script_file *file);
void workspace_edit(script_workspace *workspace, script_file *file, size_t start, size_t end,
                    const char *text, size_t size);
/* Reads again each file that has changed on disk. */
void workspace_reread(script_workspace *workspace);
/* Looks for new scripts in the folders. False if there were too many entries to look at all. */
bool workspace_scan(script_workspace *workspace);
void workspace_free(script_workspace *workspace);

seq_source file_source(const script_file *file);

/* ---- projects.c ---- */

/* Brings the texts, the imports and the roots up to date. */
void workspace_refresh(script_workspace *workspace);
/* The rest follow a refresh. This gives the roots that lead to the file, the open ones first. The
 * caller frees `at`. */
file_array workspace_roots(script_workspace *workspace, script_file *file);
/* Whether nothing that it is made of has changed since it was last checked. */
bool root_is_current(const script_workspace *workspace, const script_file *root);
/* Gives the root a project that is current. */
void root_check(script_workspace *workspace, script_file *root);
/* Checks the root, and finds the file in its project. If it is not there, the use has no root. */
file_use workspace_use(script_workspace *workspace, script_file *root, const script_file *file);
/* Its use by the first of its roots, or else by itself. */
file_use workspace_first_use(script_workspace *workspace, script_file *file);
void file_drop_project(script_file *file);
void file_drop_imports(script_file *file);

#endif
