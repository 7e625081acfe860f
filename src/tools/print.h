/* A verified program as text: what the listing and the graph share. */
#ifndef SEQ_TOOLS_PRINT_H
#define SEQ_TOOLS_PRINT_H

#include "base/text.h"
#include "program/rows.h"

typedef struct seq_printer {
    const seq_program *program;
    const uint32_t *owners; /* the body of each instruction */
    seq_memory memory;
    seq_text text; /* not yet handed to the writer */
    seq_writer *writer;
    void *user;
    seq_status status;
} seq_printer;

/* Ends a line, and hands the text over once there is enough. Sets `status` on failure. */
void seq_print_line_end(seq_printer *printer);
/* Room for `count` items, all zero, to be given to seq_free; NULL, with `status` set, on failure.
 */
void *seq_print_scratch(seq_printer *printer, size_t count, size_t item_size);
/* The string's size, or `most` if it is longer. */
size_t seq_print_size(const char *string, size_t most);
/* Adds the bytes as safe text; or, if there are more than `most`, their start and "...". */
void seq_print_cut(seq_text *text, const char *bytes, size_t size, size_t most);
/* Likewise a name or a path. */
void seq_print_word(seq_text *text, const char *word);
/* "hop", or for a state "guard.patrol". */
void seq_print_name(seq_text *text, const seq_program *program, uint32_t symbol);
/* "sequence hop(who: object, height: number)", "object cards[52]". */
void seq_print_declaration(seq_text *text, const seq_program *program, uint32_t symbol);

void seq_print_listing(seq_printer *printer);
void seq_print_graph(seq_printer *printer);

#endif
