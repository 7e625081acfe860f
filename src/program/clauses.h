/* The clauses of actions, calls, requests, pools and host actions, and the rules for which of them
 * go together. The compiler, the verifier and the C API all ask here. */
#ifndef SEQ_PROGRAM_CLAUSES_H
#define SEQ_PROGRAM_CLAUSES_H

#include "program/program.h"

/* What a clause may be written on. */
typedef enum seq_clause_owner {
    SEQ_OF_ACTION = 1,
    SEQ_OF_CALL = 2,
    SEQ_OF_REQUEST = 4,
    SEQ_OF_POOL = 8,
    SEQ_OF_STATE = 16,
    SEQ_OF_EXTERN = 32,
    SEQ_OF_BLOCK = 64 /* shared by the actions in it */
} seq_clause_owner;

/* What follows a clause's word. */
typedef enum seq_clause_value {
    SEQ_TAKES_NOTHING,
    SEQ_TAKES_VALUE,    /* one that suits the action's property */
    SEQ_TAKES_DURATION, /* a number of seconds */
    SEQ_TAKES_NUMBER,
    SEQ_TAKES_EASE,
    SEQ_TAKES_AIM,     /* a vector, an object or `ahead` */
    SEQ_TAKES_POINT,   /* a vector */
    SEQ_TAKES_HEIGHT,  /* a number or a vector */
    SEQ_TAKES_POINTS,  /* a list of vectors */
    SEQ_TAKES_SOURCE,  /* a string or an object */
    SEQ_TAKES_TIE_RULE /* `newest` or `longest` */
} seq_clause_value;

/* The properties on which an action may have a clause. */
typedef enum seq_clause_reach {
    SEQ_ON_ANY,
    SEQ_ON_UNBOUNDED, /* not colours or opacity */
    SEQ_ON_POINTS,    /* whole vectors other than rotation and scale */
    SEQ_ON_ROTATION
} seq_clause_reach;

#define SEQ_WITH(NAME) (1U << SEQ_CLAUSE_##NAME)
#define SEQ_GOAL_CLAUSES (SEQ_WITH(TO) | SEQ_WITH(BY) | SEQ_WITH(TOWARD))
#define SEQ_PACE_CLAUSES (SEQ_WITH(OVER) | SEQ_WITH(SPEED) | SEQ_WITH(LAG))
#define SEQ_NOT_IN_PLACE (SEQ_WITH(YOYO) | SEQ_WITH(SPEED) | SEQ_WITH(AROUND) | SEQ_WITH(ARC))

/* clang-format off */

/* A row is the clause, its word, what it may be written on and what it takes. For an action then:
 * its seq_action_flags, its reach, the clauses of which it needs one, those that it excludes, and
 * the reason for those two. */
#define SEQ_CLAUSES(X)                                                                             \
    X(TO, "to", SEQ_OF_ACTION, VALUE, 0, ANY, 0, 0, "")                                            \
    X(BY, "by", SEQ_OF_ACTION, VALUE, SEQ_ACTION_BY, UNBOUNDED, 0, SEQ_WITH(TO),                   \
      "'to' says where the action ends, and 'by' how far it goes")                                 \
    X(TOWARD, "toward", SEQ_OF_ACTION, AIM, SEQ_ACTION_TOWARD, ROTATION, 0,                        \
      SEQ_WITH(TO) | SEQ_WITH(BY), "it says by itself where the turn ends")                        \
    X(FROM, "from", SEQ_OF_ACTION, VALUE, 0, ANY, 0, 0, "")                                        \
    X(OVER, "over", SEQ_OF_ACTION | SEQ_OF_EXTERN | SEQ_OF_BLOCK, DURATION, 0, ANY, 0, 0, "")      \
    X(SPEED, "speed", SEQ_OF_ACTION | SEQ_OF_BLOCK, NUMBER, SEQ_ACTION_SPEED, ANY, 0,              \
      SEQ_WITH(OVER),                                                                              \
      "each of them sets the duration")                                                            \
    X(LAG, "lag", SEQ_OF_ACTION, DURATION, SEQ_ACTION_LAG, ANY, 0,                                 \
      SEQ_WITH(OVER) | SEQ_WITH(SPEED) | SEQ_WITH(EASE) | SEQ_WITH(YOYO) | SEQ_WITH(ARC),          \
      "it follows for ever, as a spring does")                                                     \
    X(EASE, "ease", SEQ_OF_ACTION | SEQ_OF_BLOCK, EASE, 0, ANY, 0, 0, "")                          \
    X(DELAY, "delay", SEQ_OF_ACTION | SEQ_OF_CALL, DURATION, 0, ANY, 0, 0, "")                     \
    X(YOYO, "yoyo", SEQ_OF_ACTION, NOTHING, SEQ_ACTION_YOYO, ANY, 0, 0, "")                        \
    X(TIMESCALE, "timescale", SEQ_OF_ACTION | SEQ_OF_CALL, NUMBER, 0, ANY, 0, 0, "")               \
    X(VIA, "via", SEQ_OF_ACTION, POINTS, SEQ_ACTION_VIA, POINTS, SEQ_WITH(TO), 0,                  \
      "its path runs through the points to a last one")                                            \
    X(ARC, "arc", SEQ_OF_ACTION, HEIGHT, 0, POINTS, 0, 0, "")                                      \
    X(AROUND, "around", SEQ_OF_ACTION, POINT, SEQ_ACTION_AROUND, POINTS, SEQ_WITH(BY),             \
      SEQ_WITH(ARC), "it goes along a circle, by an angle, as in 'by 360 around P'")               \
    X(SHAKE, "shake", SEQ_OF_ACTION, NUMBER, SEQ_ACTION_SHAKE, ANY, SEQ_WITH(BY),                  \
      SEQ_NOT_IN_PLACE, "it trembles in place, 'by' a reach and 'over' a time, and dies away")     \
    X(PUNCH, "punch", SEQ_OF_ACTION, NUMBER, SEQ_ACTION_PUNCH, ANY, SEQ_WITH(BY),                  \
      SEQ_NOT_IN_PLACE | SEQ_WITH(SHAKE),                                                          \
      "it swings in place, 'by' a reach and 'over' a time, and dies away")                         \
    X(STAGGER, "stagger", SEQ_OF_ACTION, NUMBER, 0, ANY, 0, 0, "")                                 \
    X(OVERLAP, "overlap", SEQ_OF_ACTION, DURATION, 0, ANY, 0, SEQ_WITH(LAG),                       \
      "an action that follows for ever has no end to come before")                                 \
    X(FOR, "for", SEQ_OF_REQUEST, DURATION, 0, ANY, 0, 0, "")                                      \
    X(PRIORITY, "priority", SEQ_OF_REQUEST | SEQ_OF_STATE, NUMBER, 0, ANY, 0, 0, "")               \
    X(SOURCE, "source", SEQ_OF_REQUEST, SOURCE, 0, ANY, 0, 0, "")                                  \
    X(RESTART, "restart", SEQ_OF_REQUEST, NOTHING, 0, ANY, 0, 0, "")                               \
    X(CROSSFADE, "crossfade", SEQ_OF_POOL | SEQ_OF_STATE, DURATION, 0, ANY, 0, 0, "")              \
    X(TIES, "ties", SEQ_OF_POOL, TIE_RULE, 0, ANY, 0, 0, "")

/* clang-format on */

typedef enum seq_clause {
#define SEQ_CLAUSE_ENUM(NAME, ...) SEQ_CLAUSE_##NAME,
    SEQ_CLAUSES(SEQ_CLAUSE_ENUM)
#undef SEQ_CLAUSE_ENUM
        SEQ_CLAUSE_COUNT
} seq_clause;

_Static_assert(SEQ_CLAUSE_COUNT <= 32, "a set of clauses is the bits of a uint32_t");

typedef struct seq_clause_row {
    const char *word;
    uint32_t owners; /* seq_clause_owner */
    seq_clause_value takes;
    uint16_t flag; /* seq_action_flags */
    seq_clause_reach reach;
    uint32_t needs, excludes;
    const char *why;
} seq_clause_row;

extern const seq_clause_row seq_clause_rows[SEQ_CLAUSE_COUNT];

/* What `to` or `toward` is followed by. */
typedef enum seq_goal_kind { SEQ_GOAL_VALUE, SEQ_GOAL_OBJECT, SEQ_GOAL_AHEAD } seq_goal_kind;

/* An action without its values: all that the rules need to know. */
typedef struct seq_action_form {
    uint32_t clauses;  /* a SEQ_WITH bit for each */
    uint32_t property; /* a built-in one's seq_property, or any higher number */
    seq_type type;     /* of the whole property */
    uint8_t part;      /* 1 to 3 if it moves only that part, and otherwise 0 */
    seq_goal_kind goal;
    bool is_many;     /* it moves the members of a group or a list */
    const char *name; /* of the property, for the cause; may be NULL */
} seq_action_form;

typedef struct seq_form_fault {
    seq_clause clause; /* the one to blame, or SEQ_CLAUSE_COUNT for the action as a whole */
    char text[256];
} seq_form_fault;

/* NULL if such an action can be played. Otherwise the cause in words, which may lie in `fault`. */
const char *seq_action_form_fault(const seq_action_form *form, seq_form_fault *fault);

/* The set of seq_types that a property of this type, or its part from 1 to 3, can be given. */
uint32_t seq_property_takes(uint32_t property, seq_type type, uint32_t part);
/* Whether `by` adds to it, multiplies it or turns it. */
bool seq_property_has_by(uint32_t property, seq_type type);
/* The set of seq_types that the goal of a faultless action may have. */
uint32_t seq_action_goal_types(const seq_action_form *form);

#endif
