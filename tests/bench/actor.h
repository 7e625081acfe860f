/* The objects of the engines that have none of their own, and the sequence that they play, for
 * engine_list.c and engine_tweeny.cpp. */
#ifndef BENCH_ACTOR_H
#define BENCH_ACTOR_H

#include "engine.h"

#include <math.h>

typedef enum actor_stage {
    MOVING,
    TURNING,
    RESTING,
    SLEEPING,
    ALONE,
    ON_GUARD,
    WALKING,
    SWELLING
} actor_stage;

typedef struct actor {
    float position[3], scale[3], quaternion[4], degrees;
    unsigned char easings[3], unfinished, leg;
    actor_stage stage;
    double roll;
} actor;

typedef struct timing {
    double start, seconds;
    unsigned easing;
} timing;

/* The engine starts an action with each of these, and calls actor_action_ended when it is over. */
void start_vector_tween(actor *owner, float *vector, const float to[3], timing when);
void start_rotation(actor *owner, float degrees, timing when);
void start_delay(actor *owner, timing when);
void actor_action_ended(actor *owner, double time);

/* The time that the present or the last step reached. */
extern double now;

/* A slerp about one axis, which is the cheapest that a rotation can be. */
static inline void actor_turn(actor *owner, float degrees)
{
    float half = degrees * (3.14159265F / 360);
    owner->degrees = degrees;
    owner->quaternion[2] = sinf(half);
    owner->quaternion[3] = cosf(half);
}

#endif
