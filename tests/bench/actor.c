/* The comparison's sequences as the state machine that a C or C++ game would write. */
#include "actor.h"

#include "measure.h"

double now;

static actor *actors;
static const plan *actor_plans;
static size_t actor_count;

void engine_create(const plan *plans, size_t count)
{
    actors = allocate(count, sizeof *actors);
    actor_plans = plans;
    actor_count = count;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *easings = plans[i].easings;
        actors[i] = (actor){.scale = {1, 1, 1},
                            .quaternion = {0, 0, 0, 1},
                            .easings = {easings[0], easings[1], easings[2]},
                            .stage = ALONE};
    }
}

void engine_move(float side)
{
    for (size_t i = 0; i < actor_count; i++) {
        const plan *move = &actor_plans[i];
        const float to[] = {side * move->to[0], side * move->to[1], side * move->to[2]};
        start_vector_tween(&actors[i], actors[i].position, to,
                           (timing){now, move->seconds, move->easings[0]});
    }
}

static void delay_each(actor_stage stage)
{
    for (size_t i = 0; i < actor_count; i++) {
        actors[i].stage = stage;
        start_delay(&actors[i], (timing){now, actor_plans[i].seconds, 0});
    }
}

void engine_churn(void)
{
    delay_each(RESTING);
}

void engine_patrol(void)
{
    delay_each(ON_GUARD);
}

void engine_wait(void)
{
    delay_each(SLEEPING);
}

static void begin_moving(actor *owner, double time)
{
    double r = owner->roll = host_roll((size_t)(owner - actors));
    const float to[] = {(float)(20 * r - 10), (float)(5 * r), (float)(1 - r)};
    owner->stage = MOVING;
    start_vector_tween(owner, owner->position, to,
                       (timing){time, 0.1 + 0.4 * r, owner->easings[0]});
}

static void begin_turning(actor *owner, double time)
{
    double seconds = 0.3 - 0.2 * owner->roll;
    float size = (float)(0.5 + owner->roll);
    const float to[] = {size, size, size};
    owner->stage = TURNING;
    owner->unfinished = 2;
    start_vector_tween(owner, owner->scale, to, (timing){time, seconds, owner->easings[1]});
    start_rotation(owner, (float)(160 * owner->roll - 80),
                   (timing){time, seconds, owner->easings[2]});
}

static void resize(actor *owner, float size, double time, actor_stage next)
{
    const float to[] = {size, size, size};
    owner->stage = next;
    start_vector_tween(owner, owner->scale, to, (timing){time, 0.1, owner->easings[1]});
}

static void begin_patrol(actor *owner, double time)
{
    owner->roll = host_roll((size_t)(owner - actors));
    owner->stage = WALKING;
    owner->leg = 0;
    start_rotation(owner, owner->roll < 0.5 ? -60 : 60, (timing){time, 0.15, owner->easings[2]});
}

static void walk_on(actor *owner, double time)
{
    double r = owner->roll, leg = owner->leg++;
    if (leg < 3) {
        const float to[] = {(float)(3 * leg - 4 * r), (float)(leg * sqrt(r)), 0};
        start_vector_tween(owner, owner->position, to, (timing){time, 0.2, owner->easings[0]});
    } else if (r > 0.6) {
        resize(owner, 1.3F, time, SWELLING);
    } else {
        owner->stage = ON_GUARD;
        start_delay(owner, (timing){time, 0.25, 0});
    }
}

void actor_action_ended(actor *owner, double time)
{
    switch (owner->stage) {
    case RESTING:
        begin_moving(owner, time);
        break;
    case MOVING:
        begin_turning(owner, time);
        break;
    case TURNING:
        if (--owner->unfinished == 0) {
            owner->stage = RESTING;
            start_delay(owner, (timing){time, 0.02 + 0.08 * owner->roll, 0});
        }
        break;
    case SLEEPING:
        owner->position[0] = (float)host_roll((size_t)(owner - actors));
        break;
    case ON_GUARD:
        begin_patrol(owner, time);
        break;
    case WALKING:
        walk_on(owner, time);
        break;
    case SWELLING:
        resize(owner, 1, time, ON_GUARD);
        break;
    case ALONE:
        break;
    }
}

double engine_value(size_t index)
{
    const actor *owner = &actors[index];
    double sum = owner->quaternion[3];
    for (int part = 0; part < 3; part++)
        sum += owner->position[part] + owner->scale[part] + owner->quaternion[part];
    return sum;
}
