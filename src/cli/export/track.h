/* One value over time. It takes samples as they come, and keeps only the keys that straight lines
 * need in order to pass close by them all. */
#ifndef CLI_EXPORT_TRACK_H
#define CLI_EXPORT_TRACK_H

#include "cli/base/array.h"
#include "seq.h"

enum { KEY_PARTS = 4 };

typedef struct track_key {
    seq_time time;
    float value[KEY_PARTS];
} track_key;

/* The slopes with which a line from a key passes close by all the samples since. */
typedef struct slope_fan {
    float least[KEY_PARTS], most[KEY_PARTS];
} slope_fan;

/* Set `tolerance` and `is_rotation` and zero the rest; free `keys.at` when done. */
typedef struct value_track {
    float tolerance;       /* lines may miss a sample by this share of the reach of its move */
    bool is_rotation;      /* its values are quaternions */
    ARRAY(track_key) keys; /* by time; two at one time are a jump */
    track_key latest;      /* the last sample, which may not be a key yet */
    track_key anchor;      /* the last key; `keys` would mostly miss the cache */
    slope_fan fan;         /* from that key */
    track_key origin;      /* where the present move began */
    size_t origin_index;
    float reach; /* how far that move has gone */
} value_track;

/* A sample no later than the last replaces it or, if it differs, makes a jump. Gives its distance
 * from the last. */
float track_add(value_track *track, track_key sample);
/* Makes the last sample a key, at which a new move begins. */
void track_pin(value_track *track);
/* Takes no more samples. A change from rest to rest within `frame`, as steps() makes, becomes a
 * jump at its end. */
void track_finish(value_track *track, seq_time frame);

bool keys_equal(const track_key *a, const track_key *b);

#endif
