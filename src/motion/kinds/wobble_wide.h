/* The formulas of a shake and a punch. kernel.c includes this for each width. */

/* Applies `share[part]` of each part of the goal. */
WIDE void W(wobble_by)(W(layers) * layers, seq_blend blend, const REALS share[3])
{
    REALS amount[3];
    FOR_EACH_PART {
        amount[part] = blend == SEQ_BLEND_MULTIPLY
                           ? (layers->goal[part] - 1.0F) * share[part] * layers->value[part]
                           : layers->goal[part] * share[part];
    }
    if (blend == SEQ_BLEND_SPIN) {
        W(spin)(layers->value, amount, W(all)(1));
        return;
    }
    FOR_EACH_PART {
        W(move_part)(layers, part, layers->value[part] + amount[part]);
    }
}

WIDE void W(formula_punch)(W(layers) * layers, seq_blend blend)
{
    REALS sine, unused;
    W(sin_cos)(layers->progress * TERM(SEQ_WOBBLE_SWINGS) * 4.0F, &sine, &unused);
    sine *= W(clamp)(1.0F - layers->eased);
    W(wobble_by)(layers, blend, (const REALS[3]){sine, sine, sine});
}

/* The random bits for one swing: three signs at the top, and then three sizes of four bits each.
 * Swings come in pairs that go to opposite sides, so that no part stays on one side. */
WIDE WORDS W(swing_bits)(WORDS seed, WORDS swing)
{
    WORDS bits = (((swing + 1U) >> 1) + seed) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    return bits ^ (W(has_bit)(swing, 0) & (0xE0000000U | bits << 12));
}

/* Where a swing turns, from 0.75 to 0.98 of the reach to either side. The four bits of size go
 * straight into the fraction of a float that is at least 0.75. */
WIDE REALS W(swing_corner)(WORDS bits, int part)
{
    WORDS size = part == 2 ? bits << 1 : bits >> (7 - 4 * part);
    return W(from_bits)(0x3F400000U | (size & 0x3C0000U) | (bits << part & 0x80000000U));
}

WIDE void W(formula_shake)(W(layers) * layers, seq_blend blend)
{
    REALS swings =
        W(min)(W(max)(layers->progress * TERM(SEQ_WOBBLE_SWINGS), W(all)(0)), W(all)(0x1p24F));
    INTS whole = W(to_ints)(swings);
    REALS past = swings - W(to_reals)(whole), left = W(clamp)(1.0F - layers->eased);
    WORDS swing = (WORDS)whole + WORD_TERM(SEQ_SHAKE_FIRST), seed = WORD_TERM(SEQ_SHAKE_SEED);
    WORDS from = W(swing_bits)(seed, swing), to = W(swing_bits)(seed, swing + 1U);
    REALS arrived = past * past * (3.0F - 2.0F * past) * left;
    /* The first swing sets out from the middle. */
    REALS leaving = W(only)(W(has_bit)(swing | (0U - swing), 31), left - arrived);
    REALS share[3];
    FOR_EACH_PART {
        share[part] = W(swing_corner)(from, part) * leaving + W(swing_corner)(to, part) * arrived;
    }
    W(wobble_by)(layers, blend, share);
}
