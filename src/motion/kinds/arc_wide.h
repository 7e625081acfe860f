/* The formula of a hop and of homing. kernel.c includes this for each width. */

/* The share of its height at which a hop is. */
WIDE REALS W(hop)(REALS eased)
{
    return 4.0F * eased * (1.0F - eased);
}

WIDE void W(formula_arc)(W(layers) * layers, seq_blend blend)
{
    REALS hop = W(hop)(layers->eased);
    FOR_EACH_PART {
        REALS below = layers->value[part], goal = layers->goal[part];
        REALS way =
            W(only)(W(is_given)(layers, part), blend == SEQ_BLEND_ADD ? goal : goal - below);
        W(move_part)(layers, part, below + way * layers->eased + TERM(part) * hop);
    }
}

WIDE void W(formula_homing)(W(layers) * layers)
{
    FOR_EACH_PART {
        layers->goal[part] = layers->target[part];
    }
    W(formula_arc)(layers, SEQ_BLEND_TO);
}
