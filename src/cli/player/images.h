/* The pictures that a script's `image` property names. */
#ifndef CLI_PLAYER_IMAGES_H
#define CLI_PLAYER_IMAGES_H

#include "cli/export/bake.h"
#include "cli/player/files.h"

typedef struct stage_image {
    name_id name;     /* in the bake's texts */
    const char *type; /* image/png */
    byte_array bytes;
} stage_image;

typedef ARRAY(stage_image) image_array;

/* Reads those that are PNG, JPEG or SVG files in or below the script's folder, and gives a note for
 * each of the others. */
image_array images_read(const motion_bake *bake, file_set *files);
void images_free(image_array *images);

#endif
