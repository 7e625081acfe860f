/* Matrices and opacity in the world. Every way to them multiplies from the root down, in floats, so
 * all give the same bits. */
#include "motion/family.h"

#include "motion/rotation.h"

/* So many local matrices are made at a time, which the nearest cache holds until they are used. */
enum { MATRIX_BATCH = 128, MATRIX_LOOKAHEAD = 16 };

/* An object and its ancestors, to be taken from the end. */
typedef struct lineage {
    uint32_t count;
    uint32_t objects[SEQ_MAX_ANCESTORS + 1];
} lineage;

static void lineage_find(const seq_motion *m, uint32_t object, lineage *chain)
{
    chain->count = 0;
    do
        chain->objects[chain->count++] = object;
    while ((object = seq_parent_of(m, object)));
}

SEQ_INLINE seq_cell matrix_turn(const seq_cell *parent, const float *column)
{
    return seq_cell_plus(
        seq_cell_plus(seq_cell_times(parent[0], column[0]), seq_cell_times(parent[1], column[1])),
        seq_cell_times(parent[2], column[2]));
}

/* Takes a matrix from its parent's space to the world. */
SEQ_INLINE void matrix_place(seq_mat4 *matrix, const seq_mat4 *parent_matrix)
{
    seq_cell parent[4], placed[4];
    memcpy(parent, parent_matrix, sizeof parent);
    SEQ_UNROLLED
    for (size_t i = 0; i < 4; i++)
        placed[i] = matrix_turn(parent, matrix->m + 4 * i);
    placed[3] = seq_cell_plus(placed[3], parent[3]);
    memcpy(matrix, placed, sizeof placed);
}

/* ---- One object ---- */

static seq_mat4 local_matrix(seq_motion *m, uint32_t object)
{
    return seq_transform_matrix(seq_motion_read(m, object, SEQ_POSITION),
                                seq_motion_read(m, object, SEQ_ROTATION),
                                seq_motion_read(m, object, SEQ_SCALE));
}

seq_mat4 seq_object_matrix(seq_motion *m, uint32_t object)
{
    if (!seq_parent_of(m, object))
        return local_matrix(m, object);
    lineage chain;
    lineage_find(m, object, &chain);
    seq_mat4 matrix = local_matrix(m, chain.objects[--chain.count]);
    while (chain.count) {
        seq_mat4 parent = matrix;
        matrix = local_matrix(m, chain.objects[--chain.count]);
        matrix_place(&matrix, &parent);
    }
    return matrix;
}

float seq_object_opacity(seq_motion *m, uint32_t object)
{
    lineage chain;
    float opacity = 1;
    for (lineage_find(m, object, &chain); chain.count;)
        opacity *= seq_motion_read(m, chain.objects[--chain.count], SEQ_OPACITY).parts[0];
    return opacity;
}

/* A rotation as it looks from beyond a scale that mirrors some of the axes. */
static seq_cell rotation_mirrored(seq_cell q, seq_cell scale)
{
    bool x = scale.parts[0] < 0, y = scale.parts[1] < 0, z = scale.parts[2] < 0;
    return seq_cell_make(y != z ? -q.parts[0] : q.parts[0], x != z ? -q.parts[1] : q.parts[1],
                         x != y ? -q.parts[2] : q.parts[2], q.parts[3]);
}

static seq_cell rotation_place(seq_cell own, const seq_placement *parent)
{
    if (seq_cells_equal(own, SEQ_NO_TURN))
        return parent->rotation;
    return seq_rotation_times(parent->rotation, rotation_mirrored(own, parent->scale));
}

void seq_child_placement(seq_motion *m, uint32_t object, const seq_placement *parent,
                         seq_placement *own)
{
    seq_cell rotation = seq_motion_read(m, object, SEQ_ROTATION);
    seq_cell scale = seq_motion_read(m, object, SEQ_SCALE);
    own->matrix = seq_transform_matrix(seq_motion_read(m, object, SEQ_POSITION), rotation, scale);
    own->opacity = seq_motion_read(m, object, SEQ_OPACITY).parts[0];
    if (parent) {
        matrix_place(&own->matrix, &parent->matrix);
        own->opacity *= parent->opacity;
        rotation = rotation_place(rotation, parent);
        scale = seq_cell_make(scale.parts[0] * parent->scale.parts[0],
                              scale.parts[1] * parent->scale.parts[1],
                              scale.parts[2] * parent->scale.parts[2], 0);
    }
    own->rotation = rotation;
    own->scale = scale;
}

seq_placement seq_object_placement(seq_motion *m, uint32_t object)
{
    lineage chain;
    seq_placement placement;
    lineage_find(m, object, &chain);
    seq_child_placement(m, chain.objects[--chain.count], NULL, &placement);
    while (chain.count) {
        seq_placement parent = placement;
        seq_child_placement(m, chain.objects[--chain.count], &parent, &placement);
    }
    return placement;
}

/* ---- All objects ----
 *
 * The first pass places each object whose parent comes before it and is placed. It marks the others
 * as waiting, with a value that no result has, and the second pass places those. Both read the
 * parent's result where the host asked for it, and otherwise work it out from the cells. */

enum { MATRIX_CORNER = 15 }; /* It is 1, and 0 in a matrix that waits. */
#define WAITING_OPACITY (-1.0F)

static seq_mat4 stored_matrix(const seq_motion *m, uint32_t object)
{
    return seq_transform_matrix(*seq_cell_of(m, object, SEQ_POSITION),
                                *seq_cell_of(m, object, SEQ_ROTATION),
                                *seq_cell_of(m, object, SEQ_SCALE));
}

static void place_waiting_matrix(const seq_motion *m, uint32_t object, seq_mat4 *matrices,
                                 uint32_t count)
{
    lineage chain;
    for (chain.count = 0; object > count ? seq_parent_of(m, object) != 0
                                         : matrices[object - 1].m[MATRIX_CORNER] == 0;
         object = seq_parent_of(m, object))
        chain.objects[chain.count++] = object;
    seq_mat4 parent = object > count ? stored_matrix(m, object) : matrices[object - 1];
    while (chain.count) {
        object = chain.objects[--chain.count];
        seq_mat4 matrix = object > count ? stored_matrix(m, object) : matrices[object - 1];
        matrix_place(&matrix, &parent);
        parent = matrix;
        if (object <= count)
            matrices[object - 1] = matrix;
    }
}

/* Starts to fetch an object's matrix, if it is among the first `count`. */
SEQ_INLINE void matrix_prefetch(const seq_mat4 *matrices, uint32_t count, uint32_t object)
{
    const seq_mat4 *matrix = matrices + (object - 1 < count ? object - 1 : 0);
    SEQ_PREFETCH(matrix);
    SEQ_PREFETCH(&matrix->m[MATRIX_CORNER]);
}

static void local_matrices(const seq_motion *m, seq_mat4 *matrices, uint32_t first, uint32_t end)
{
    seq_transforms transforms = {seq_cell_of(m, first, SEQ_POSITION),
                                 seq_cell_of(m, first, SEQ_ROTATION),
                                 seq_cell_of(m, first, SEQ_SCALE), matrices + (first - 1)};
    seq_transforms_apply(m->kernel, transforms, end - first);
}

void seq_all_matrices(const seq_motion *m, seq_mat4 *matrices, uint32_t count)
{
    const seq_kin *kin = m->kin.at;
    uint32_t linked = m->kin.count <= count ? m->kin.count : count + 1, first_waiting = linked;
    uint32_t object = 1;
    while (object < linked) {
        uint32_t end = linked - object > MATRIX_BATCH ? object + MATRIX_BATCH : linked;
        for (uint32_t ahead = object; ahead < end; ahead++)
            matrix_prefetch(matrices, object, kin[ahead].parent);
        for (local_matrices(m, matrices, object, end); object < end; object++) {
            uint32_t parent = kin[object].parent;
            if (!parent)
                continue;
            if (parent < object && matrices[parent - 1].m[MATRIX_CORNER] != 0) {
                matrix_place(&matrices[object - 1], &matrices[parent - 1]);
            } else {
                matrices[object - 1].m[MATRIX_CORNER] = 0;
                first_waiting = object < first_waiting ? object : first_waiting;
            }
        }
    }
    local_matrices(m, matrices, object, count + 1);
    for (object = first_waiting; object < linked; object++) {
        if (linked - object > MATRIX_LOOKAHEAD)
            matrix_prefetch(matrices, count, kin[object + MATRIX_LOOKAHEAD].parent);
        if (matrices[object - 1].m[MATRIX_CORNER] == 0)
            place_waiting_matrix(m, object, matrices, count);
    }
}

static void place_waiting_opacity(const seq_motion *m, uint32_t object, float *opacities,
                                  uint32_t count)
{
    lineage chain;
    for (chain.count = 0; object && (object > count || opacities[object - 1] == WAITING_OPACITY);
         object = seq_parent_of(m, object))
        chain.objects[chain.count++] = object;
    float opacity = object ? opacities[object - 1] : 1;
    while (chain.count) {
        object = chain.objects[--chain.count];
        opacity *= seq_cell_of(m, object, SEQ_OPACITY)->parts[0];
        if (object <= count)
            opacities[object - 1] = opacity;
    }
}

void seq_all_opacities(const seq_motion *m, float *opacities, uint32_t count)
{
    const seq_cell *own = seq_cell_of(m, 0, SEQ_OPACITY);
    uint32_t first_waiting = count + 1;
    for (uint32_t object = 1; object <= count; object++) {
        uint32_t parent = seq_parent_of(m, object);
        float above = !parent ? 1 : parent < object ? opacities[parent - 1] : WAITING_OPACITY;
        opacities[object - 1] = above == WAITING_OPACITY ? above : above * own[object].parts[0];
        if (above == WAITING_OPACITY && object < first_waiting)
            first_waiting = object;
    }
    for (uint32_t object = first_waiting; object <= count; object++)
        if (opacities[object - 1] == WAITING_OPACITY)
            place_waiting_opacity(m, object, opacities, count);
}

#undef WAITING_OPACITY
