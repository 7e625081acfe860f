/* Nearness is the count of letters to add, drop, change or swap, ignoring case. */
#include "cli/base/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 64, MOST_EDITS = 2 };

static bool is_same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_EDITS deep */
static bool is_within(const char *a, const char *b, size_t edits)
{
    for (; *a && is_same_letter(*a, *b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= edits;
    if (edits-- == 0)
        return false;
    bool is_swap = is_same_letter(a[0], b[1]) && is_same_letter(a[1], b[0]);
    return is_within(a + 1, b, edits) || is_within(a, b + 1, edits) ||
           is_within(a + 1, b + 1, edits) || (is_swap && is_within(a + 2, b + 2, edits));
}

void suggest(suggestion *best, const char *word)
{
    size_t size = strlen(word);
    for (size_t edits = 0; edits <= MOST_EDITS && 3 * edits <= size; edits++) {
        if (size > LONGEST_WORD || (best->text[0] && edits >= best->distance))
            return;
        if (is_within(best->typed, word, edits)) {
            best->distance = edits;
            snprintf(best->text, sizeof best->text, "; did you mean '%s'?", word);
        }
    }
}
