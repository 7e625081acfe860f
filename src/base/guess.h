/* The search for what a mistyped name was meant to be. */
#ifndef SEQ_BASE_GUESS_H
#define SEQ_BASE_GUESS_H

#include <stddef.h>
#include <stdint.h>

/* Start from {.typed = name}, and try each word that would have been right. */
typedef struct seq_guess {
    const char *typed;
    const char *best; /* NULL while nothing is near */
    uint32_t distance;
} seq_guess;

/* What another language or library calls something, and the word for it here. */
typedef struct seq_alias {
    const char *theirs, *ours;
} seq_alias;

/* `candidate` must outlast the guess. */
void seq_guess_try(seq_guess *guess, const char *candidate);
/* After the candidates: an alias that is exactly what was typed wins over them. */
void seq_guess_try_aliases(seq_guess *guess, const seq_alias *aliases, size_t count);

#endif
