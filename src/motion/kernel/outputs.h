/* What hosts draw with: matrices, and angles for 2D. kernel.c includes this for each width. */

/* Gives the four columns of the matrix that scales, then rotates, then translates. */
WIDE void W(matrix)(REALS columns[4][4], const REALS p[4], const REALS q[4], const REALS s[4])
{
    REALS x2 = 2 * q[0], y2 = 2 * q[1], z2 = 2 * q[2], w2 = 2 * q[3];
    REALS xx = x2 * q[0], yy = y2 * q[1], zz = z2 * q[2];
    REALS xy = x2 * q[1], xz = x2 * q[2], yz = y2 * q[2];
    REALS wx = w2 * q[0], wy = w2 * q[1], wz = w2 * q[2], zero = W(all)(0);
    /* clang-format off */
    const REALS made[4][4] = {
        {(1 - yy - zz) * s[0], (xy + wz) * s[0],     (xz - wy) * s[0],     zero},
        {(xy - wz) * s[1],     (1 - xx - zz) * s[1], (yz + wx) * s[1],     zero},
        {(xz + wy) * s[2],     (yz - wx) * s[2],     (1 - xx - yy) * s[2], zero},
        {p[0],                 p[1],                 p[2],                 W(all)(1)}};
    /* clang-format on */
    memcpy(columns, made, sizeof made);
}

WIDE void W(matrices)(seq_transforms job, uint32_t blocks)
{
    static const uint32_t in_a_row[] = {0, 1, 2, 3, 4, 5, 6, 7};
    static const uint32_t a_matrix_apart[] = {0, 4, 8, 12, 16, 20, 24, 28};
    for (size_t first = 0; first < (size_t)blocks * SEQ_BLOCK_LANES; first += SEQ_LANES) {
        REALS p[4], q[4], s[4], columns[4][4];
        W(gather)(job.positions + first, in_a_row, p);
        W(gather)(job.rotations + first, in_a_row, q);
        W(gather)(job.scales + first, in_a_row, s);
        W(matrix)(columns, p, q, s);
        SEQ_UNROLLED
        for (size_t column = 0; column < 4; column++)
            W(scatter)
            ((seq_cell *)(job.matrices + first) + column, a_matrix_apart, columns[column]);
    }
}

/* The direction of (x, y) in degrees, rounded to four decimals, in (-180, 180]. */
WIDE DOUBLES W(heading)(DOUBLES x, DOUBLES y)
{
    const double whole = 0x1.8p52; /* Adding this rounds to a whole number. */
    DOUBLES along = W(abs_doubles)(x), up = W(abs_doubles)(y), zero = W(all_doubles)(0);
    LONGS steep = W(less_doubles)(along, up);
    DOUBLES small = W(pick_doubles)(steep, along, up), large = W(pick_doubles)(steep, up, along);
    /* Past 22.5 degrees it is measured from the diagonal, so that the series is short. */
    LONGS diagonal = W(less_doubles)(0.41421356 * large, small);
    DOUBLES slope = (small - W(pick_doubles)(diagonal, large, zero)) /
                    (large + W(pick_doubles)(diagonal, small, W(all_doubles)(DBL_MIN)));
    DOUBLES square = slope * slope, series = W(all_doubles)(1.0 / 21);
    SEQ_UNROLLED
    for (int power = 19; power > 3; power -= 2)
        series = 1.0 / power - square * series;
    series = 1 - square * (1.0 / 3 - square * series);
    DOUBLES angle =
        slope * series * (180 / SEQ_PI) + W(pick_doubles)(diagonal, W(all_doubles)(45), zero);
    angle = W(pick_doubles)(steep, 90 - angle, angle);
    angle = W(pick_doubles)(W(less_doubles)(x, zero), 180 - angle, angle);
    angle = W(flip_doubles)(angle, W(double_bits)(y));
    return W(pick_doubles)(W(less_doubles)(angle, W(all_doubles)(-179.9999)), W(all_doubles)(180),
                           (angle * 1e4 + whole - whole) * 1e-4);
}

/* Of the turned x axis, about z. */
WIDE REALS W(angle)(const REALS q[4])
{
    DOUBLES halves[HALVES];
    SEQ_UNROLLED
    for (int half = 0; half < HALVES; half++) {
        DOUBLES x = W(widen)(q[0], half), y = W(widen)(q[1], half);
        DOUBLES z = W(widen)(q[2], half), w = W(widen)(q[3], half);
        halves[half] = W(heading)(w * w + x * x - y * y - z * z, 2 * (x * y + w * z));
    }
    return W(narrow)(halves);
}

WIDE void W(angles)(const seq_batch *batch)
{
    for (seq_row *row = batch->rows; row < batch->rows + batch->blocks; row++) {
        for (uint32_t lane = 0; lane < SEQ_BLOCK_LANES; lane += SEQ_LANES) {
            REALS q[4];
            W(gather)(batch->cells, row->word + lane, q);
            REALS angles = W(angle)(q);
            memcpy(row->real + lane, &angles, sizeof angles);
        }
    }
}
