/* Every property of every object over a whole run, as keys, for the player and for glTF. */
#ifndef CLI_EXPORT_BAKE_H
#define CLI_EXPORT_BAKE_H

#include "cli/export/survey.h"
#include "cli/export/track.h"

/* It must stay at one address. A rotation is a quaternion, and other values are as value_key says.
 */
typedef struct motion_bake {
    cli_run run;
    const motion_survey *survey;
    float tolerance;
    name_table texts;
    value_track *tracks;      /* by target */
    ARRAY(track_key) initial; /* by target_index */
} motion_bake;

typedef struct key_array {
    const track_key *at;
    size_t count;
} key_array;

/* Plays the surveyed script again. Says what is wrong, if anything, and then there is nothing to
 * free. The tolerance is that of the tracks, and grows for a crowd. */
exit_status bake_make(motion_bake *bake, const cli_script *script, const motion_survey *survey,
                      float tolerance);
void bake_free(motion_bake *bake);

/* There is at least one key, and the first is at time 0. */
key_array bake_keys(const motion_bake *bake, motion_target target);

/* A number is the sum of two parts, since it may have more digits than a float. An object is its
 * number plus 1, or 0 for `nobody`. What holds no numbers is the number of its text in `texts`. */
track_key value_key(const cli_run *run, name_table *texts, seq_value value, seq_time time);

#endif
