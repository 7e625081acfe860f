/* Folding, which gives one row to the many objects, channels or texts of one statement. */
#ifndef CLI_TIMELINE_FOLD_H
#define CLI_TIMELINE_FOLD_H

#include "cli/run/run.h"

/* Up to this many keep rows of their own; of objects that are in no array and no copies, up to a
 * dozen. */
enum { FEW = 4, FEW_NAMED = 12 };
/* Unless --all is given, no table is longer. */
enum { MOST_ROWS = 200 };

/* Where one thing that a statement did differs from the next. */
typedef struct fold_key {
    uint32_t channel, object, detail;
} fold_key;

typedef struct few_values {
    uint32_t count; /* it stops at FEW_NAMED + 1 */
    uint32_t values[FEW_NAMED];
} few_values;

/* How varied the doings of one statement are. Empty when all zero. */
typedef struct cli_variety {
    few_values channels, named_objects, members, details;
} cli_variety;

void variety_add(cli_variety *variety, const cli_run *run, fold_key key);
/* Makes the fields that have too many values the same for all keys. */
fold_key variety_fold(const cli_variety *variety, const cli_run *run, fold_key key);

/* What a folded field holds. */
#define FOLDED (UINT32_MAX - 1)
#define FOLDED_NAMED (UINT32_MAX - 2)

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
/* "hero", "cards[0-51]", "26 of cards", "9 copies of spark" or "12 objects", as safe text that the
 * caller frees. The crowd is empty again afterwards. */
char *crowd_name(cli_crowd *crowd, const char *plural);

#endif
