/* The formula of an orbit. kernel.c includes this for each width. */

/* Turns a point in the plane of two axes, from the first toward the second. */
WIDE void W(turn_point)(REALS *first, REALS *second, REALS quarters, REALS eased)
{
    if (W(is_zero)(quarters))
        return;
    REALS sine, cosine, was = *first;
    W(sin_cos)(quarters * eased, &sine, &cosine);
    *first = was * cosine - *second * sine;
    *second = was * sine + *second * cosine;
}

WIDE void W(formula_orbit)(W(layers) * layers)
{
    REALS arm[3] = {TERM(0), TERM(1), TERM(2)};
    W(turn_point)(&arm[0], &arm[1], layers->goal[2], layers->eased);
    W(turn_point)(&arm[1], &arm[2], layers->goal[0], layers->eased);
    W(turn_point)(&arm[2], &arm[0], layers->goal[1], layers->eased);
    FOR_EACH_PART {
        W(move_part)(layers, part, layers->value[part] + (arm[part] - TERM(part)));
    }
}
