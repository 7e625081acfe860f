/* Finding a batch of angles for the host's fields. */
#include "vm/host/angles.h"

void seq_angles_flush(seq_angle_writer *writer)
{
    uint32_t count = writer->count, padded = count;
    while (padded % SEQ_BLOCK_LANES)
        writer->indexes[padded++] = 0;
    writer->kernel(&(seq_batch){.job = SEQ_JOB_ANGLES,
                                .rows = writer->rows,
                                .blocks = padded / SEQ_BLOCK_LANES,
                                .cells = writer->rotations});
    for (uint32_t i = 0; i < count; i++)
        *writer->fields[i] = writer->angles[i];
    writer->count = 0;
}
