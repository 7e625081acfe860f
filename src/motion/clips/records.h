/* The records of clips.
 *
 * A recording is what one clip did for one object when it was played in private. It has a track for
 * each property that changed, and a track has a take for each instant in which that happened. A
 * take is the property's base and layers as they stood at the end of its instant, so any moment of
 * the clip is found by one binary search, and computed by the formulas that played it. */
#ifndef SEQ_MOTION_CLIPS_RECORDS_H
#define SEQ_MOTION_CLIPS_RECORDS_H

#include "motion/cell.h"
#include "motion/ease.h"

/* A recording holds at most this many takes and layers together. */
enum { SEQ_MAX_RECORDED = 1000000 };

/* Each track starts with two takes that have no layers. The first has the time -1, and holds the
 * value that the recording set out from. The second has the time 0, and holds until the property's
 * first change. */
enum { SEQ_OPENING_TAKES = 2 };

typedef struct seq_take {
    seq_time time; /* It holds from then until the next take of its track. */
    seq_cell base;
    uint32_t first_layer, layer_count; /* Among the layers of its recording. */
} seq_take;

/* The ways in which a track computes its values during one take. */
typedef enum seq_take_form {
    SEQ_TAKE_STILL,   /* The value is `from`. */
    SEQ_TAKE_LINE,    /* It is `from`, plus `way` times the eased progress. */
    SEQ_TAKE_CLAMPED, /* Likewise, and it is kept within 0 and 1. */
    SEQ_TAKE_SLERP,   /* It lies on the arc that `from`, `way` and `quarters` make. */
    SEQ_TAKE_LAYERS   /* It is found from the take's own layers. */
} seq_take_form;

/* The take that a track last showed, laid out so that showing it again reads nothing else. */
typedef struct seq_shown_take {
    seq_time since, until;
    seq_cell from, way;
    seq_time start;
    float duration, quarters;
    seq_table table;
    unsigned take : 24; /* Its index among those of the recording. */
    unsigned form : 8;  /* A seq_take_form. */
} seq_shown_take;

typedef struct seq_track {
    seq_shown_take shown; /* It is derived, and all zeros until it is first needed. */
    uint32_t object, generation;
    uint16_t property;
    uint8_t parts; /* Those that the clip changes; none once the property has been freed. */
    bool is_whole; /* These are all the parts that the property has. */
    /* While its layer has the property to itself, the stack is not listed, and the track writes
     * these parts of the cell. Otherwise there are none. */
    uint8_t written_parts;
    uint32_t layer; /* By which it moves the property while its recording plays, or 0. */
    uint32_t recording;
    uint32_t first_take, take_count;
} seq_track;

/* A recording plays while an action runs on its progress. At any other time it costs nothing, since
 * the values that it showed last are simply the values of their properties. */
typedef struct seq_recording {
    seq_time length;
    uint64_t version;          /* The user's mark for the clip's text, or 0 if that changed. */
    uint32_t object, property; /* Its progress. The object is 0 in a free record. */
    uint32_t tracks;           /* A block of the store, or 0 if the clip changes nothing. */
    uint32_t takes;            /* Another, in which the layers follow the takes. */
    uint32_t track_count, take_count, layer_count;
    uint32_t prev, next; /* Among those that play. */
    /* While it plays, and one linear action has its progress to itself: that layer, and the
     * progress beneath it. Otherwise the layer is 0. */
    uint32_t line;
    double line_base;
    bool is_playing;
} seq_recording;

#endif
