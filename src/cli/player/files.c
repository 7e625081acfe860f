/* Changes are found by looking, which works on every file system and with every editor. */
#include "cli/player/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static file_stamp stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return (file_stamp){0};
    return (file_stamp){(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec,
                        file.st_ctim.tv_nsec};
}

static void add_file(file_set *files, const char *path, file_stamp stamp)
{
    if (names_add(&files->paths, path) == files->stamps.count)
        array_push(files->stamps, stamp);
}

const char *files_read(file_set *files, const char *path, size_t most, byte_array *bytes)
{
    add_file(files, path, stamp_of(path));
    struct stat about;
    if (stat(path, &about) != 0)
        return strerror(errno);
    if (!S_ISREG(about.st_mode))
        return "it is not a regular file";
    if ((uintmax_t)about.st_size > most)
        return "it is too large";
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    array_reserve(*bytes, (size_t)about.st_size + 1);
    bytes->count = fread(bytes->at, 1, (size_t)about.st_size, file);
    bytes->at[bytes->count] = '\0';
    const char *fault = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    return fault;
}

bool files_have_changed(file_set *files)
{
    bool have_changed = false;
    for (name_id i = 0; i < files->stamps.count; i++) {
        file_stamp stamp = stamp_of(names_text(&files->paths, i));
        have_changed |= memcmp(&stamp, &files->stamps.at[i], sizeof stamp) != 0;
        files->stamps.at[i] = stamp;
    }
    return have_changed;
}

void files_save(const file_set *files, FILE *to)
{
    for (name_id i = 0; i < files->stamps.count; i++) {
        const char *path = names_text(&files->paths, i);
        fwrite(&files->stamps.at[i], sizeof(file_stamp), 1, to);
        fwrite(path, 1, strlen(path) + 1, to);
    }
}

void files_load(file_set *files, FILE *from)
{
    char *path = NULL;
    size_t room = 0;
    file_stamp stamp;
    while (fread(&stamp, sizeof stamp, 1, from) == 1 && getdelim(&path, &room, '\0', from) > 0)
        add_file(files, path, stamp);
    free(path);
}

void files_free(file_set *files)
{
    names_free(&files->paths);
    free(files->stamps.at);
}
