/* Every property of every object over a whole run, as keys, for the player and for glTF. */
#ifndef CLI_EXPORT_BAKE_H
#define CLI_EXPORT_BAKE_H

#include "cli/export/pools.h"
#include "cli/export/survey.h"

typedef struct bake_setup {
    float tolerance; /* of the tracks; it grows for a crowd */
    bool pools;      /* follow their weights and requests too */
} bake_setup;

/* It must stay at one address. A rotation is a quaternion, and a bool, string or object is its
 * text's number in `texts`. */
typedef struct motion_bake {
    cli_run run;
    const motion_survey *survey;
    float tolerance;
    name_table texts;
    pool_log pools;
    value_track *tracks; /* by target */
    track_key *initial;  /* by property, then object */
} motion_bake;

typedef struct key_array {
    const track_key *at;
    size_t count;
} key_array;

/* Plays the surveyed script again. Says what is wrong, if anything, and then there is nothing to
 * free. */
exit_status bake_make(motion_bake *bake, const cli_script *script, const motion_survey *survey,
                      bake_setup setup);
void bake_free(motion_bake *bake);

/* There is at least one key, and the first is at time 0. */
key_array bake_keys(const motion_bake *bake, motion_target target);

#endif
