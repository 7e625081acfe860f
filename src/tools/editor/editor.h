/* What a formatter and a language server ask of the compiler. This is linked into seqrun alone, and
 * is no part of the library that a game uses. */
#ifndef SEQ_TOOLS_EDITOR_EDITOR_H
#define SEQ_TOOLS_EDITOR_EDITOR_H

#include "seq.h"

/* ---- One file by itself ---- */

/* Gives the writer the whole text in the one style, in a single call. For a text with a syntax
 * error it sends the messages as a compilation does, and writes nothing. `options` may be NULL. */
seq_status seq_source_format(const seq_source *source, const seq_compile_options *options,
                             seq_writer *writer, void *user);

#endif
