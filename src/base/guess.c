/* Nearness is the count of edits between two words. */
#include "base/guess.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST_GUESS = 48 };

static bool letters_match(char a, char b)
{
    return a == b || ((a ^ b) == 'a' - 'A' && (a | b) >= 'a' && (a | b) <= 'z');
}

static uint32_t least_edits(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* How many letters must be added, dropped, changed or swapped; case is free. */
static uint32_t count_edits(const char *a, uint32_t a_size, const char *b, uint32_t b_size)
{
    uint32_t rows[3][LONGEST_GUESS + 1];
    for (uint32_t j = 0; j <= b_size; j++)
        rows[0][j] = j;
    for (uint32_t i = 1; i <= a_size; i++) {
        uint32_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *older = rows[(i + 1) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= b_size; j++) {
            row[j] = least_edits(least_edits(above[j], row[j - 1]) + 1,
                                 above[j - 1] + !letters_match(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && letters_match(a[i - 1], b[j - 2]) &&
                letters_match(a[i - 2], b[j - 1]))
                row[j] = least_edits(row[j], older[j - 2] + 1);
        }
    }
    return rows[a_size % 3][b_size];
}

void seq_guess_try(seq_guess *guess, const char *candidate)
{
    const char *typed = guess->typed;
    if (!memchr(typed, 0, LONGEST_GUESS + 1) || !memchr(candidate, 0, LONGEST_GUESS + 1))
        return;
    uint32_t size = (uint32_t)strlen(typed), other = (uint32_t)strlen(candidate);
    uint32_t allowed = guess->best ? guess->distance : size / 3;
    if (size > other + allowed || other > size + allowed || !strcmp(typed, candidate))
        return;
    uint32_t distance = count_edits(typed, size, candidate, other);
    if (distance > allowed)
        return;
    if (!guess->best || distance < allowed || strcmp(candidate, guess->best) < 0) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

void seq_guess_try_aliases(seq_guess *guess, const seq_alias *aliases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(guess->typed, aliases[i].theirs))
            guess->best = aliases[i].ours;
}
