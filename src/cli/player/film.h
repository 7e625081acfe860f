/* A film is all that one run did, in the form that the player's page reads. */
#ifndef CLI_PLAYER_FILM_H
#define CLI_PLAYER_FILM_H

#include "cli/run/script.h"

#include <stdio.h>

exit_status preview_write(FILE *file, const cli_script *script, bool *written);

#endif
