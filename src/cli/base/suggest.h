/* "Did you mean": the nearest of several words to one that was mistyped. */
#ifndef CLI_BASE_SUGGEST_H
#define CLI_BASE_SUGGEST_H

#include <stddef.h>

/* Start from {.typed = word}, and offer each word that would have been right. */
typedef struct suggestion {
    const char *typed;
    size_t distance;
    char text[96]; /* "; did you mean 'x'?", or "" while nothing is near */
} suggestion;

void suggest(suggestion *best, const char *word);

#endif
