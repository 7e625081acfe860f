/* What a tween engine written in C or C++ does for the comparison. Each is linked with work.c into
 * a program of its own; luajit.lua and gsap.mjs do the same work in their languages. */
#ifndef BENCH_ENGINE_H
#define BENCH_ENGINE_H

#include <stddef.h>

/* Linear, then in, out and in-out of sine, quad, cubic, quart, quint, expo, circ, back, elastic
 * and bounce. */
enum { EASING_COUNT = 31, OUT_QUAD = 5 };

/* What one object is to do, drawn at random before the timing starts. */
typedef struct plan {
    float to[3];
    unsigned char easings[3];
    double seconds;
} plan;

/* Makes objects at (0, 0, 0) with scale 1 and no rotation. The plans last to the end. */
void engine_create(const plan *plans, size_t count);

/* Starts a position tween on each object, to its `to` times `side`, with its first easing. */
void engine_move(float side);
/* Each object waits for its `seconds`, and then does this for ever:
 *
 *     r = host_roll(its index)
 *     move to (20r - 10, 5r, 1 - r) over 0.1 + 0.4r seconds
 *     scale to 0.5 + r and, in parallel, rotate to 160r - 80 degrees about z, over 0.3 - 0.2r
 *     wait for 0.02 + 0.08r
 *
 * Each action is made anew, has one of the plan's easings, and starts when the one before ended,
 * not at the next frame. */
void engine_churn(void);
/* Likewise, but with round durations, a loop and a choice. It is not used for tuning.
 *
 *     r = host_roll(its index)
 *     rotate to -60 degrees if r < 0.5, and else to 60, over 0.15 seconds
 *     for each leg from 0 to 2: move to (3 leg - 4r, leg sqrt(r), 0) over 0.2
 *     if r > 0.6, scale to 1.3 and then to 1, over 0.1 each; else wait for 0.25 */
void engine_patrol(void);
/* Each object waits for its `seconds`, and then sets its x to host_roll(its index). */
void engine_wait(void);

void engine_step(double seconds);
/* The sum of the parts of an object's position, scale and quaternion. */
double engine_value(size_t index);

/* The next number, from 0 up to 1, of that object's own stream. */
double host_roll(size_t index);

#endif
