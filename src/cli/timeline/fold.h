/* Folding, which gives one row to the many objects, channels or texts of one statement. */
#ifndef CLI_TIMELINE_FOLD_H
#define CLI_TIMELINE_FOLD_H

#include "cli/base/array.h"

/* Up to this many keep rows of their own. */
enum { FEW = 4 };
/* Unless --all is given, no table is longer. */
enum { MOST_ROWS = 200 };

/* Where one thing that a statement did differs from the next. */
typedef struct fold_key {
    uint32_t channel, object, detail;
} fold_key;

typedef struct few_values {
    uint32_t count; /* FEW + 1 for any more */
    uint32_t values[FEW];
} few_values;

/* How varied the doings of one statement are. Empty when all zero. */
typedef struct cli_variety {
    few_values channels, objects, details;
} cli_variety;

void variety_add(cli_variety *variety, fold_key key);
/* Makes the fields that have more than FEW values the same for all keys. */
fold_key variety_fold(const cli_variety *variety, fold_key key);

/* Gathers the objects or channels of one row after another, to name them together. Empty when all
 * zero; free `rounds.at` when done. */
typedef struct cli_crowd {
    number_array rounds; /* by number: the last round in which it was added, plus 1 */
    uint32_t round;
    size_t count;
    const char *first;
    bool is_mixed; /* they are not all of one array */
    unsigned long least, most;
} cli_crowd;

/* The name must last until crowd_name. */
void crowd_add(cli_crowd *crowd, uint32_t number, const char *name);
/* "hero", "cards[0-51]", "26 of cards" or "12 objects", as safe text that the caller frees. The
 * crowd is empty again afterwards. */
char *crowd_name(cli_crowd *crowd, const char *plural);

#endif
