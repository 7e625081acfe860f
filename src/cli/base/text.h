/* Numbers, times and users' strings as text, for a terminal and for JSON. */
#ifndef CLI_BASE_TEXT_H
#define CLI_BASE_TEXT_H

#include "seq.h"

#include <stdio.h>

/* Returned by value: printf("%s", seconds_text(time).text). */
typedef struct numeral {
    char text[32];
} numeral;

/* To the nanosecond, which tells every flick from the next, with no trailing zeros: 0.25. */
numeral seconds_text(seq_time time);
/* Rounded to at most `decimals` places, from 0 to 9. */
numeral rounded_seconds_text(seq_time time, int decimals);
/* With exactly that many, for a column of times. */
numeral fixed_seconds_text(seq_time time, int decimals);
/* The fewest digits that read back as the same float. */
numeral float_text(float value);
/* Likewise for a double. */
numeral double_text(double value);
numeral whole_text(uint64_t number);
/* 100,000 */
numeral count_text(size_t count);
/* " ×52", or "" for one. */
numeral tally_text(size_t count);

/* A copy with control characters and bytes that are not UTF-8 spelt out, as \n or \x1b. The
 * caller frees it. */
char *safe_text(const char *string);
/* Likewise, and frees `string`. */
char *made_safe(char *string);
/* The columns that safe text takes in a terminal. */
size_t text_width(const char *safe);
/* How many of its bytes fit in `width` columns. */
size_t text_fit(const char *safe, size_t width);

/* Cuts `*rest` at its first `separator` and gives the head. After the last, `*rest` is NULL. */
char *text_cut(char **rest, char separator);

/* A JSON string with its quotes, in which bytes that are not UTF-8 are spelt out. The caller frees
 * it. */
char *json_text(const char *string);

/* Writes a value as `print` does. The caller frees it, like the next two. */
char *value_text(const seq_vm *vm, seq_value value);
char *channel_text(const seq_vm *vm, seq_channel channel);
char *ease_text(const seq_vm *vm, seq_ease ease);

static inline double seconds_of(seq_time time)
{
    return (double)time / (double)SEQ_SECOND;
}

#endif
