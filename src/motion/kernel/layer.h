/* What the formulas of all kinds of motion are written over. kernel.c includes this for each
 * width. */

/* The layers of some lanes, side by side. A formula replaces `value`, the value beneath. */
typedef struct W(layers) {
    REALS value[4], goal[3];
    REALS eased, progress;
    REALS target[4], self[4];
    WORDS owner; /* It has the layers' parts, and above them the parts that have a goal. */
    const float *terms;
    size_t stride; /* From one term to the next. */
} W(layers);

#define TERM(index) W(reals_at)(layers->terms + (size_t)(index)*layers->stride)
#define WORD_TERM(index) W(bits)(TERM(index))

/* All ones in the lanes where that bit is set. */
WIDE WORDS W(has_bit)(WORDS words, int bit)
{
#if SEQ_LANES == 1
    return 0U - (words >> bit & 1U);
#else
    return (WORDS)((INTS)(words << (31 - bit)) >> 31);
#endif
}

WIDE WORDS W(is_given)(const W(layers) * layers, int part)
{
    return W(has_bit)(layers->owner, SEQ_OWNER_GIVEN_SHIFT + part);
}

WIDE REALS W(only)(WORDS mask, REALS reals)
{
    return W(from_bits)(W(bits)(reals) & mask);
}

WIDE REALS W(abs)(REALS reals)
{
    return W(from_bits)(W(bits)(reals) & 0x7FFFFFFFU);
}

WIDE REALS W(clamp)(REALS reals)
{
    return W(min)(W(max)(reals, W(all)(0)), W(all)(1));
}

/* Rounds a number below 2^22 to the nearest whole one. */
WIDE REALS W(nearest)(REALS reals)
{
    return (reals + 0x1.8p23F) - 0x1.8p23F;
}

/* Makes `moved` the value of one part in the layers that have that part, and keeps it finite. */
WIDE void W(move_part)(W(layers) * layers, int part, REALS moved)
{
    moved = W(max)(W(min)(moved, W(all)(FLT_MAX)), W(all)(-FLT_MAX)) + 0.0F;
    layers->value[part] = W(pick)(W(has_bit)(layers->owner, SEQ_OWNER_PARTS_SHIFT + part), moved,
                                  layers->value[part]);
}

#define FOR_EACH_PART SEQ_UNROLLED for (int part = 0; part < 3; part++)

WIDE void W(formula_plain)(W(layers) * layers, seq_blend blend)
{
    FOR_EACH_PART {
        W(move_part)
        (layers, part, W(blend)(blend, layers->value[part], layers->goal[part], layers->eased));
    }
}

WIDE void W(formula_landed)(W(layers) * layers, seq_blend blend)
{
    FOR_EACH_PART {
        REALS below = layers->value[part], goal = layers->goal[part];
        W(move_part)(layers, part, blend == SEQ_BLEND_ADD ? below + goal : below * goal);
    }
}

WIDE void W(formula_slerp)(W(layers) * layers)
{
    REALS across[4] = {TERM(0), TERM(1), TERM(2), TERM(3)};
    W(slerp)(layers->value, across, TERM(SEQ_SLERP_ANGLE) * layers->eased);
}
