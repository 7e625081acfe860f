/* Quaternions. */
#include "motion/rotation.h"

#include "base/compiler.h"
#include "base/maths.h"

#include <math.h>

typedef struct quat {
    double x, y, z, w;
} quat;

SEQ_INLINE quat quat_of(seq_cell q)
{
    return (quat){q.parts[0], q.parts[1], q.parts[2], q.parts[3]};
}

/* Adding 0 turns a negative zero into a plain one. */
SEQ_INLINE seq_cell quat_cell(quat q)
{
    return seq_cell_make((float)q.x + 0.0F, (float)q.y + 0.0F, (float)q.z + 0.0F,
                         (float)q.w + 0.0F);
}

SEQ_INLINE double quat_dot(quat a, quat b)
{
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

SEQ_INLINE quat quat_scaled(quat q, double k)
{
    return (quat){q.x * k, q.y * k, q.z * k, q.w * k};
}

SEQ_INLINE quat quat_unit(quat q)
{
    return quat_scaled(q, 1 / sqrt(quat_dot(q, q)));
}

SEQ_INLINE quat quat_times(quat a, quat b)
{
    return (quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                  a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                  a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

SEQ_INLINE seq_sin_cos half_angle(double degrees)
{
    return degrees == 0 ? (seq_sin_cos){0, 1} : seq_sin_cos_degrees(degrees / 2);
}

/* qy * qx * qz */
SEQ_INLINE quat quat_turns(seq_sin_cos x, seq_sin_cos y, seq_sin_cos z)
{
    quat yx = {y.cos * x.sin, y.sin * x.cos, -y.sin * x.sin, y.cos * x.cos};
    return (quat){yx.x * z.cos + yx.y * z.sin, yx.y * z.cos - yx.x * z.sin,
                  yx.z * z.cos + yx.w * z.sin, yx.w * z.cos - yx.z * z.sin};
}

SEQ_INLINE quat quat_euler(seq_cell degrees)
{
    return quat_turns(half_angle(degrees.parts[0]), half_angle(degrees.parts[1]),
                      half_angle(degrees.parts[2]));
}

/* Rounds away what 32-bit parts cannot tell, so that 90 reads back as 90. */
static float tidy_angle(double degrees)
{
    return degrees < -179.9999 ? 180 : (float)((double)seq_nearest(degrees * 1e4) / 1e4);
}

seq_vec3 seq_rotation_to_euler(seq_cell cell)
{
    quat q = quat_unit(quat_of(cell));
    double sin_x = 2 * (q.w * q.x - q.y * q.z);
    double sideways = 2 * (q.x * q.z + q.w * q.y), ahead = 1 - 2 * (q.x * q.x + q.y * q.y);
    double cos_x = sqrt(sideways * sideways + ahead * ahead);
    if (cos_x < 1e-6) {
        /* The other two axes coincide, and y takes all of their turn. */
        double y = seq_atan2_degrees(2 * (q.w * q.y - q.x * q.z), 1 - 2 * (q.y * q.y + q.z * q.z));
        return (seq_vec3){sin_x < 0 ? -90 : 90, tidy_angle(y), 0};
    }
    double z = seq_atan2_degrees(2 * (q.x * q.y + q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z));
    return (seq_vec3){tidy_angle(seq_atan2_degrees(sin_x, cos_x)),
                      tidy_angle(seq_atan2_degrees(sideways, ahead)), tidy_angle(z)};
}

seq_cell seq_rotation_times(seq_cell q, seq_cell then)
{
    return quat_cell(quat_unit(quat_times(quat_of(q), quat_of(then))));
}

seq_cell seq_rotation_between(seq_cell from, seq_cell to)
{
    quat back = quat_scaled(quat_of(from), -1);
    back.w = -back.w;
    return quat_cell(quat_times(back, quat_of(to)));
}

seq_cell seq_rotation_turn(seq_cell q, seq_cell degrees)
{
    quat turn = quat_euler(degrees);
    return quat_cell(quat_unit(quat_times(quat_of(q), turn)));
}

seq_cell seq_rotation_apply(seq_cell degrees, seq_cell point)
{
    quat q = quat_euler(degrees);
    quat turned = quat_times(quat_times(q, quat_of(point)), (quat){-q.x, -q.y, -q.z, q.w});
    turned.w = 0;
    return quat_cell(turned);
}

SEQ_INLINE quat arc_start(seq_cell from)
{
    return quat_scaled(quat_of(from), from.parts[3] < -SEQ_HALF_TURN_SLACK ? -1 : 1);
}

SEQ_INLINE quat arc_end(quat start, seq_cell to)
{
    return quat_scaled(quat_of(to), quat_dot(start, quat_of(to)) < -SEQ_HALF_TURN_SLACK ? -1 : 1);
}

double seq_rotation_degrees_between(seq_cell from, seq_cell to)
{
    quat a = quat_unit(arc_start(from)), b = quat_unit(arc_end(a, to));
    quat apart = {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
    quat together = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    return tidy_angle(
        4 * seq_atan2_degrees(sqrt(quat_dot(apart, apart)), sqrt(quat_dot(together, together))));
}
