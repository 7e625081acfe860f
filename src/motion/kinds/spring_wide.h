/* The formula of the swing that a spring makes from the velocity that it took over. kernel.c
 * includes this for each width. */

/* It dies away about as fast as the spring's own swing, and is exactly 0 at the end. */
WIDE void W(formula_kick)(W(layers) * layers, seq_blend blend)
{
    REALS sine, unused, left = W(clamp)(1.0F - layers->progress);
    W(sin_cos)(layers->progress * TERM(0), &sine, &unused);
    left *= left;
    left *= left;
    sine *= left * left;
    FOR_EACH_PART {
        REALS moved = layers->value[part] + layers->goal[part] * sine;
        W(move_part)(layers, part, blend == SEQ_BLEND_CLAMPED ? W(clamp)(moved) : moved);
    }
}
