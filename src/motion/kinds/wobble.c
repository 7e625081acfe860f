/* Shakes and punches, which swing about the value beneath them and die away. */
#include "motion/kinds/kinds.h"

void seq_wobble_terms(const seq_shape_record *shape, seq_terms *terms)
{
    terms->formula = shape->kind == SEQ_SHAPE_SHAKE ? SEQ_FORMULA_SHAKE : SEQ_FORMULA_PUNCH;
    terms->real[SEQ_WOBBLE_SWINGS] = (float)shape->wobble.swings;
    terms->word[SEQ_SHAKE_SEED] = shape->wobble.seed;
    terms->word[SEQ_SHAKE_FIRST] = 0;
}

bool seq_wobble_fits_lane(const seq_shape_record *shape)
{
    return shape->wobble.swings <= 65536;
}

seq_cell seq_wobble_at(const seq_shape_record *shape, const seq_layer *layer, seq_terms *terms,
                       seq_formula_input input, seq_time elapsed)
{
    if (!seq_wobble_fits_lane(shape)) {
        /* Doubles find the present swing, and the formula plays only that one. */
        double swings = (double)elapsed / (double)layer->duration * shape->wobble.swings;
        input.progress = (float)(swings - floor(swings));
        terms->real[SEQ_WOBBLE_SWINGS] = 1;
        terms->word[SEQ_SHAKE_FIRST] = (uint32_t)(uint64_t)swings;
    }
    if (!seq_blend_is_precise(layer->blend))
        return seq_formula_apply(terms, &input);
    /* Wobbling 0 by 1 gives the share of the goal that applies. */
    seq_cell below = input.below;
    input.below = (seq_cell){0};
    terms->goal = seq_cell_make(1, 0, 0, 0);
    terms->blend = SEQ_BLEND_ADD;
    return seq_blend_precise(layer->blend, below, layer->goal,
                             seq_formula_apply(terms, &input).parts[0], 1);
}
