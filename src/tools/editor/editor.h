/* What a formatter and a language server ask of the compiler. This is linked into seqrun alone, and
 * is no part of the library that a game uses. Places are counted in bytes. What a callback is given
 * lasts only until it returns. */
#ifndef SEQ_TOOLS_EDITOR_EDITOR_H
#define SEQ_TOOLS_EDITOR_EDITOR_H

#include "seq.h"

/* The bytes from `start` up to `end` in one of a project's files. */
typedef struct seq_span {
    uint32_t file, start, end;
} seq_span;

typedef struct seq_cursor {
    uint32_t file, offset;
} seq_cursor;

/* For the options of a call whose messages are of no interest. */
seq_message_callback seq_drop_message;

/* ---- One file by itself ---- */

/* Gives the writer the whole text in the one style, in a single call. For a text with a syntax
 * error it sends the messages as a compilation does, and writes nothing. `options` may be NULL. */
seq_status seq_source_format(const seq_source *source, const seq_compile_options *options,
                             seq_writer *writer, void *user);

typedef void seq_import_visitor(void *user, const char *path, seq_span at);
/* Visits each import's path as it is written, whatever errors the text has. */
void seq_source_imports(const seq_source *source, seq_import_visitor *visit, void *user);

/* ---- A script with all that it imports ---- */

typedef struct seq_project seq_project;

/* Reads and checks it, whatever errors it has; NULL if there is no memory. Of the options, which
 * may be NULL, only those about imports and memory count. */
seq_project *seq_project_read(const seq_source *main, const seq_compile_options *options);
void seq_project_free(seq_project *project);
/* File 0 is the main one. False past the last. */
bool seq_project_source(const seq_project *project, uint32_t file, seq_source *source);

typedef struct seq_diagnostic {
    seq_severity severity;
    seq_span at;
    const char *text;
    const char *replacement; /* what the text suggests writing in place of `at`, or NULL */
    const char *note;        /* or NULL */
    bool note_has_place;
    seq_span note_at;
} seq_diagnostic;

/* False past the last. The texts last as long as the project. */
bool seq_project_diagnostic(const seq_project *project, uint32_t index, seq_diagnostic *diagnostic);

/* ---- What names stand for ---- */

/* clang-format off */
typedef enum seq_sort {
    SEQ_SORT_KEYWORD, SEQ_SORT_CLAUSE, SEQ_SORT_TYPE, SEQ_SORT_EASING, SEQ_SORT_CONSTANT,
    SEQ_SORT_VARIABLE, SEQ_SORT_OBJECT, SEQ_SORT_PROPERTY, SEQ_SORT_EVENT, SEQ_SORT_FUNCTION,
    SEQ_SORT_METHOD, SEQ_SORT_MACHINE, SEQ_SORT_STATE
} seq_sort;
/* clang-format on */

enum { SEQ_MOST_DESCRIBED_PARAMETERS = 64 };

typedef struct seq_description {
    seq_sort sort;
    const char *name;
    const char *heading; /* "sequence hop(who: object, height: number = 1)", or "" */
    const char *comment; /* as it is written above or beside the declaration, or "" */
    /* Where each parameter stands in the heading. */
    struct {
        uint32_t start, end;
    } parameters[SEQ_MOST_DESCRIBED_PARAMETERS];
    uint32_t parameter_count;
    uint32_t active_parameter; /* of a signature; it may be past the last */
    seq_span at;               /* of the name, for a hover and in an outline */
    seq_span whole;            /* of the declaration, in an outline */
    /* An easing whose shape is known is built in, or else has a curve with some values. */
    bool has_shape;
    seq_ease ease;
    seq_curve curve;
} seq_description;

typedef void seq_describer(void *user, const seq_description *description);

/* Describes the word at the cursor, if it stands for something. */
void seq_project_hover(seq_project *project, seq_cursor cursor, seq_describer *describe,
                       void *user);
/* Describes what is called by the innermost call whose parentheses hold the cursor, if any. */
void seq_project_signature(seq_project *project, seq_cursor cursor, seq_describer *describe,
                           void *user);
/* Describes each word that could stand in place of the one at the cursor, the likeliest first. */
void seq_project_complete(seq_project *project, seq_cursor cursor, seq_describer *describe,
                          void *user);
/* Describes the file's declarations in order. The states of a brain or pool follow it. */
void seq_project_outline(seq_project *project, uint32_t file, seq_describer *describe, void *user);

/* Where the name at the cursor is declared; false if it is built in, or no name. */
bool seq_project_definition(const seq_project *project, seq_cursor cursor, seq_span *declared);

typedef void seq_reference_visitor(void *user, seq_span at, bool is_declaration);
/* Visits each place that names the same thing as the name at the cursor. */
void seq_project_references(const seq_project *project, seq_cursor cursor,
                            seq_reference_visitor *visit, void *user);
/* NULL if writing `name` at all those places leaves the meaning of the project as it is. Otherwise
 * the cause, which lasts until the project is next used. */
const char *seq_project_rename_fault(seq_project *project, seq_cursor cursor, const char *name);

#endif
