/* A script that has been read and checked, but not compiled: what an editor or a formatter asks. */
#ifndef SEQ_COMPILER_ANALYSIS_H
#define SEQ_COMPILER_ANALYSIS_H

#include "compiler/check/facts.h"
#include "compiler/messages.h"

/* It points into itself, so it must stay where it was made. */
typedef struct seq_analysis {
    /* The text and the symbols in its `program`, the tokens, the tree and the messages. */
    seq_unit unit;
    seq_facts facts;
} seq_analysis;

/* Each fills in `analysis` whatever errors the script has, and sends no message about a place in
 * it. Each gives false if it had to give up, for lack of memory or at a limit of the compiler; then
 * only the messages may be read. `options` must outlast the analysis, and may be NULL. */

/* Reads one file without its imports, and finds no facts. */
bool seq_analyse_syntax(seq_analysis *analysis, const seq_source *source,
                        const seq_compile_options *options);
bool seq_analyse(seq_analysis *analysis, const seq_source *source,
                 const seq_compile_options *options);
/* Follows either, whatever it gave. */
void seq_analysis_free(seq_analysis *analysis);

#endif
