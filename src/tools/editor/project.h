/* A project, and what the files that answer questions about one ask of each other. */
#ifndef SEQ_TOOLS_EDITOR_PROJECT_H
#define SEQ_TOOLS_EDITOR_PROJECT_H

#include "tools/editor/editor.h"
#include "tools/editor/reading.h"

struct seq_project {
    seq_memory memory;
    seq_compile_options options; /* those of the analysis, whose callbacks lead back here */
    seq_compile_options asked;   /* those that it was read with */
    seq_analysis analysis;
    bool has_facts;   /* otherwise only the messages may be read */
    seq_text refusal; /* why the main file is no script at all */
    /* What the latest description or fault points to. */
    seq_text name, heading, comment;
};

/* What a word stands for. */
typedef struct seq_subject {
    seq_meaning meaning;
    uint32_t declaration;
} seq_subject;

/* ---- project.c ---- */

/* SEQ_NO_INDEX if the cursor lies in no file, or the project has no facts. */
seq_offset seq_cursor_offset(const seq_project *project, seq_cursor cursor);
seq_span seq_span_of(const seq_project *project, seq_extent at);

/* One text that takes the place of several pieces, which are in order and do not overlap. */
typedef struct seq_rewrite {
    const seq_extent *pieces;
    uint32_t count;
    const char *text;
} seq_rewrite;

/* The file as it would then be. Its bytes are put in `text`. */
seq_source seq_rewritten_source(const seq_project *project, uint32_t file, seq_rewrite rewrite,
                                seq_text *text);
/* A new project of the files as they would then be; NULL if there is no memory. */
seq_project *seq_project_rewritten(const seq_project *project, seq_rewrite rewrite);

/* ---- names.c ---- */

/* The node whose word lies around this offset, or 0. */
seq_node_id seq_word_node_at(const seq_unit *unit, seq_offset offset);
seq_subject seq_subject_of(const seq_project *project, seq_node_id node);

/* ---- describe.c ---- */

/* The subject has a meaning other than a target. */
seq_description seq_describe(seq_project *project, seq_subject subject);
seq_description seq_describe_clause(seq_project *project, seq_clause clause);
/* `type` is none for a word that is no value. */
seq_description seq_describe_word(seq_project *project, seq_sort sort, const char *word,
                                  seq_type type);

/* ---- probe.c ---- */

/* Reads the project again with a stand-in for the word at the offset, and with whatever its
 * statement needs in order to parse. `*node` is the stand-in's, or 0 if nothing helped. Gives NULL
 * where no word can be written, as in a comment, and if there is no memory. */
seq_project *seq_project_probe(seq_project *project, seq_offset offset, seq_node_id *node);

/* ---- next_clauses.c ---- */

/* The set of clauses that could stand in place of this one. */
uint32_t seq_clauses_possible(const seq_project *project, seq_node_id clause);

#endif
