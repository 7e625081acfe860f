/* The bulk of a player page's data: numbers in as few bytes as they need, written as base64.
 * page/tracks.js reads it. */
#ifndef CLI_PLAYER_PACK_H
#define CLI_PLAYER_PACK_H

#include "cli/export/bake.h"

#include <stdio.h>

/* Start from {.file = f}. */
typedef struct page_packer {
    FILE *file;
    size_t count;
    unsigned char bytes[3 * 1024];
} page_packer;

void pack_count(page_packer *packer, uint64_t count);
void pack_signed(page_packer *packer, int64_t number);
/* A length of time, which is not negative. */
void pack_time(page_packer *packer, seq_time time);
void pack_text(page_packer *packer, const char *text, size_t size);
/* Keeps the first `parts` of each value, to four decimals. */
void pack_keys(page_packer *packer, key_array keys, int parts);
void pack_finish(page_packer *packer);

#endif
