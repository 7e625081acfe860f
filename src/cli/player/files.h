/* The files that a film is made from, and whether they have changed since they were read. */
#ifndef CLI_PLAYER_FILES_H
#define CLI_PLAYER_FILES_H

#include "cli/base/names.h"

/* Whatever way a file is saved, renaming included, its stamp changes. A missing file's is zero. */
typedef struct file_stamp {
    int64_t inode, size, seconds, nanoseconds;
} file_stamp;

/* Empty when all zero. */
typedef struct file_set {
    name_table paths;
    ARRAY(file_stamp) stamps; /* as `paths` numbers them */
} file_set;

typedef ARRAY(char) byte_array;

/* Adds the file to the set, and then reads it if it is a regular file of at most `most` bytes.
 * Gives NULL, or else why it could not. Free `bytes->at` either way. */
const char *files_read(file_set *files, const char *path, size_t most, byte_array *bytes);
/* Takes new stamps, and says whether any differs from the last. */
bool files_have_changed(file_set *files);
/* These two carry a set from one process to another. Loading keeps the files that it has. */
void files_save(const file_set *files, FILE *to);
void files_load(file_set *files, FILE *from);
void files_free(file_set *files);

#endif
