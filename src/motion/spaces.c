/* Carrying a point from the space of one object to that of another, in doubles. */
#include "motion/family.h"

#include "motion/internal.h"

/* Passing through one object counts as walking this many layers. */
enum { SPACE_LEVEL_WORK = 12 };

typedef struct space_point {
    double x, y, z;
} space_point;

/* Keeping each step within the range of floats means that the next one cannot overflow. */
SEQ_INLINE double space_limit(double part)
{
    return part > FLT_MAX ? FLT_MAX : part < -FLT_MAX ? -FLT_MAX : part;
}

SEQ_INLINE space_point space_cross(space_point a, space_point b)
{
    return (space_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Turns a point by a quaternion or, with a `way` of -1, back. Dividing by the square of the length
 * makes a quarter turn exact, though the quaternion's parts are rounded. */
SEQ_INLINE space_point space_turn(space_point p, seq_cell q, double way)
{
    if (q.parts[0] == 0 && q.parts[1] == 0 && q.parts[2] == 0)
        return p;
    space_point axis = {q.parts[0], q.parts[1], q.parts[2]};
    double w = way * q.parts[3];
    double k = 2 / (axis.x * axis.x + axis.y * axis.y + axis.z * axis.z + w * w);
    space_point once = space_cross(axis, p), twice = space_cross(axis, once);
    return (space_point){p.x + k * (w * once.x + twice.x), p.y + k * (w * once.y + twice.y),
                         p.z + k * (w * once.z + twice.z)};
}

/* From an object's own space to its parent's. `pose` is indexed by the built-in properties. */
static space_point space_leave(space_point p, const seq_cell *pose)
{
    seq_cell position = pose[SEQ_POSITION], scale = pose[SEQ_SCALE];
    p = (space_point){p.x * scale.parts[0], p.y * scale.parts[1], p.z * scale.parts[2]};
    p = space_turn(p, pose[SEQ_ROTATION], 1);
    return (space_point){space_limit(p.x + position.parts[0]), space_limit(p.y + position.parts[1]),
                         space_limit(p.z + position.parts[2])};
}

SEQ_INLINE double space_unscale(double part, float scale)
{
    return space_limit(scale == 1 ? part : scale != 0 ? part / scale : 0);
}

static space_point space_enter(space_point p, const seq_cell *pose)
{
    seq_cell position = pose[SEQ_POSITION], scale = pose[SEQ_SCALE];
    p = (space_point){p.x - position.parts[0], p.y - position.parts[1], p.z - position.parts[2]};
    p = space_turn(p, pose[SEQ_ROTATION], -1);
    return (space_point){space_unscale(p.x, scale.parts[0]), space_unscale(p.y, scale.parts[1]),
                         space_unscale(p.z, scale.parts[2])};
}

SEQ_INLINE void space_read(seq_motion *m, uint32_t object, seq_cell_reader *read, void *user,
                           seq_cell *pose)
{
    SEQ_UNROLLED
    for (uint32_t property = SEQ_POSITION; property <= SEQ_SCALE; property++)
        pose[property] = *seq_mover(m, object, property) ? read(m, object, property, user)
                                                         : *seq_cell_of(m, object, property);
    m->work += SPACE_LEVEL_WORK;
}

seq_cell seq_point_across_with(seq_motion *m, uint32_t from, uint32_t to, seq_cell point,
                               seq_cell_reader *read, void *user)
{
    uint32_t meet = seq_family_meet(m, from, to), way_down[SEQ_MAX_ANCESTORS + 1], count = 0;
    space_point p = {point.parts[0], point.parts[1], point.parts[2]};
    seq_cell pose[SEQ_SCALE + 1];
    for (; from != meet; from = seq_parent_of(m, from)) {
        space_read(m, from, read, user, pose);
        p = space_leave(p, pose);
    }
    for (; to != meet; to = seq_parent_of(m, to))
        way_down[count++] = to;
    while (count) {
        space_read(m, way_down[--count], read, user, pose);
        p = space_enter(p, pose);
    }
    return seq_cell_unsign_zeros(seq_cell_make((float)p.x, (float)p.y, (float)p.z, 0));
}

seq_cell seq_read_present(seq_motion *m, uint32_t object, uint32_t property, void *user)
{
    (void)user;
    return seq_motion_compute(m, object, property);
}

seq_cell seq_point_across(seq_motion *m, uint32_t from, uint32_t to, seq_cell point)
{
    return seq_point_across_with(m, from, to, point, seq_read_present, NULL);
}
