/* A page is passed on to others, so a script must not be able to put just any file in it. */
#include "cli/player/images.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MOST_IMAGE_BYTES ((size_t)64 << 20) /* of all together */
enum { MOST_NOTES = 20 };

static bool starts_with(const byte_array *bytes, const char *start)
{
    return strncmp(bytes->at, start, strlen(start)) == 0;
}

/* NULL if it is no image. */
static const char *type_of(const char *name, const byte_array *bytes)
{
    if (starts_with(bytes, "\x89PNG\r\n"))
        return "image/png";
    if (starts_with(bytes, "\xff\xd8\xff"))
        return "image/jpeg";
    const char *extension = strrchr(name, '.');
    bool is_svg = extension && strcasecmp(extension, ".svg") == 0 && strstr(bytes->at, "<svg");
    return is_svg ? "image/svg+xml" : NULL;
}

/* Links are followed first. A missing file is left for the reading to refuse. */
static bool lies_outside(const char *path, const char *folder)
{
    char *real_folder = realpath(folder, NULL);
    char *real = realpath(path, NULL);
    size_t size = real_folder ? strlen(real_folder) : 0;
    bool is_outside =
        !real_folder ||
        (real && size > 1 && (strncmp(real, real_folder, size) != 0 || real[size] != '/'));
    free(real);
    free(real_folder);
    return is_outside;
}

/* Gives NULL, or else why it cannot be shown. */
static const char *read_image(stage_image *image, const motion_bake *bake, file_set *files,
                              size_t most)
{
    const char *script = bake->run.script->path;
    const char *slash = strrchr(script, '/');
    const char *name = names_text(&bake->texts, image->name);
    char *folder = slash ? formatted("%.*s", (int)(slash + 1 - script), script) : copied("./");
    char *path = formatted("%s%s", folder, name);
    const char *fault = *name == '/' || lies_outside(path, folder)
                            ? "it is not in the script's folder"
                            : files_read(files, path, most, &image->bytes);
    free(path);
    free(folder);
    image->type = fault ? NULL : type_of(name, &image->bytes);
    return fault || image->type ? fault : "it is not a PNG, JPEG or SVG file";
}

/* By text: whether the `image` of some object has that value at some time. The caller frees it. */
static bool *find_names(const motion_bake *bake)
{
    bool *is_named = allocate(bake->texts.starts.count, sizeof *is_named);
    for (motion_target target = {0}; target.property < bake->run.properties.count;
         target.property++) {
        const run_property *property = &bake->run.properties.at[target.property];
        if (property->type != SEQ_TYPE_STRING || strcmp(property->name, "image") != 0)
            continue;
        for (target.object = 0; target.object < bake->run.objects.count; target.object++) {
            key_array keys = bake_keys(bake, target);
            for (size_t i = 0; i < keys.count; i++)
                is_named[(name_id)keys.at[i].value[0]] = true;
        }
    }
    return is_named;
}

image_array images_read(const motion_bake *bake, file_set *files)
{
    image_array images = {0};
    bool *is_named = find_names(bake);
    size_t room = MOST_IMAGE_BYTES;
    size_t faults = 0;
    for (name_id name = 0; name < bake->texts.starts.count; name++) {
        if (!is_named[name] || !*names_text(&bake->texts, name))
            continue;
        stage_image image = {.name = name};
        const char *fault = read_image(&image, bake, files, room);
        if (!fault) {
            room -= image.bytes.count;
            array_push(images, image);
            continue;
        }
        if (++faults <= MOST_NOTES)
            note("cannot show the image '%s': %s", names_text(&bake->texts, name), fault);
        free(image.bytes.at);
    }
    free(is_named);
    return images;
}

void images_free(image_array *images)
{
    for (size_t i = 0; i < images->count; i++)
        free(images->at[i].bytes.at);
    free(images->at);
}
