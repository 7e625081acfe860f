/* Carrying a point round a pivot. The layer's goal is the turn, in Euler degrees, and the shape's
 * point is the way from the pivot to where the object began. */
#include "motion/kinds/kinds.h"
#include "motion/rotation.h"

void seq_orbit_terms(const seq_shape_record *shape, seq_terms *terms)
{
    seq_cell degrees = terms->goal;
    terms->formula = SEQ_FORMULA_ORBIT;
    terms->goal =
        seq_cell_make(degrees.parts[0] / 90, degrees.parts[1] / 90, degrees.parts[2] / 90, 0);
    seq_terms_set(terms, 0, shape->point);
}

/* The end is found in doubles, so that laps do not drift. */
seq_cell seq_orbit_land(const seq_shape_record *shape, const seq_layer *layer, seq_cell below)
{
    seq_cell turned = seq_rotation_apply(layer->goal, shape->point);
    return seq_blend_land(SEQ_BLEND_ADD, layer->parts, below, seq_cell_minus(turned, shape->point));
}
