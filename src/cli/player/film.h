/* A film is all that one run did, for the player's page. page/film.js describes what is written. */
#ifndef CLI_PLAYER_FILM_H
#define CLI_PLAYER_FILM_H

#include "cli/player/history.h"
#include "cli/player/images.h"
#include "cli/timeline/chart.h"

/* It must stay at one address. */
typedef struct cli_film {
    run_history history;
    motion_survey survey;
    motion_bake bake;
    cli_chart chart;
    image_array images;
} cli_film;

/* Plays the script, and adds the images that it reads to `files`. If that fails it says why, and
 * there is nothing to free. */
exit_status film_make(cli_film *film, const cli_script *script, file_set *files);
/* STATUS_FAILED if the run had errors. */
exit_status film_free(cli_film *film);

/* Each writes one line, without its end: the header in JSON, and the bulk of the data packed. */
void film_write_header(FILE *file, const cli_film *film);
void film_write_packed(FILE *file, const cli_film *film);

/* How many floats of the keys count, for a property or, with SEQ_NO_PROPERTY, a variable. */
int film_parts(seq_property property, seq_type type);

#endif
