/* The tree of parents and children. */
#include "motion/family.h"

#include "motion/remote.h"

/* ---- Looking at the tree ---- */

uint32_t seq_family_skip(const seq_motion *m, uint32_t root, uint32_t object)
{
    for (; object != root; object = seq_parent_of(m, object))
        if (seq_next_sibling(m, object))
            return seq_next_sibling(m, object);
    return 0;
}

uint32_t seq_family_next(const seq_motion *m, uint32_t root, uint32_t object)
{
    uint32_t child = seq_first_child(m, object);
    return child ? child : seq_family_skip(m, root, object);
}

uint32_t seq_family_size(const seq_motion *m, uint32_t root)
{
    uint32_t size = 0;
    for (uint32_t o = root; o; o = seq_family_next(m, root, o))
        size++;
    return size;
}

uint32_t seq_family_depth(const seq_motion *m, uint32_t object)
{
    uint32_t depth = 0;
    for (; object; object = seq_parent_of(m, object))
        depth++;
    return depth;
}

uint32_t seq_family_meet(const seq_motion *m, uint32_t one, uint32_t other)
{
    if (!one || !other)
        return 0;
    uint32_t one_depth = seq_family_depth(m, one), other_depth = seq_family_depth(m, other);
    for (; one_depth > other_depth; one_depth--)
        one = seq_parent_of(m, one);
    for (; other_depth > one_depth; other_depth--)
        other = seq_parent_of(m, other);
    while (one != other) {
        one = seq_parent_of(m, one);
        other = seq_parent_of(m, other);
    }
    return one;
}

/* ---- Heights ----
 *
 * Attaching raises the heights of the ancestors, and detaching lowers none. So a family of any size
 * changes its parent in a few steps, and its true height is found only when the limit is near. */

static void heights_raise(seq_motion *m, uint32_t child)
{
    seq_kin *kin = m->kin.at;
    for (uint32_t parent; (parent = kin[child].parent) && kin[parent].height <= kin[child].height;
         child = parent)
        kin[parent].height = kin[child].height + 1;
}

static void heights_measure(seq_motion *m, uint32_t root)
{
    for (uint32_t o = root; o; o = seq_family_next(m, root, o), m->work++)
        m->kin.at[o].height = 0;
    for (uint32_t o = root; o; o = seq_family_next(m, root, o))
        heights_raise(m, o);
}

bool seq_family_is_too_deep(seq_motion *m, uint32_t child, uint32_t parent)
{
    uint32_t ancestors = seq_family_depth(m, parent);
    m->work += ancestors;
    if (!seq_first_child(m, child))
        return ancestors > SEQ_MAX_ANCESTORS;
    if (ancestors + m->kin.at[child].height > SEQ_MAX_ANCESTORS)
        heights_measure(m, child);
    return ancestors + m->kin.at[child].height > SEQ_MAX_ANCESTORS;
}

/* ---- Changing the tree ---- */

bool seq_family_reserve(seq_motion *m, uint32_t more)
{
    uint32_t wanted = m->object_count + more;
    if (wanted <= m->kin.count)
        return true;
    if (!seq_array_reserve(&m->memory, m->kin, wanted - m->kin.count))
        return false;
    memset(m->kin.at + m->kin.count, 0, (wanted - m->kin.count) * sizeof *m->kin.at);
    m->kin.count = wanted;
    return true;
}

void seq_family_link(seq_motion *m, uint32_t child, uint32_t parent)
{
    seq_kin *kin = m->kin.at;
    uint32_t old = seq_parent_of(m, child);
    if (old == parent)
        return;
    SEQ_ASSERT(child < m->kin.count && parent < m->kin.count);
    if (old)
        seq_ring_remove(kin, kin[old].first_child, child, prev, next);
    kin[child].parent = parent;
    if (!kin[child].first_child)
        kin[child].height = 0;
    if (parent)
        seq_ring_add(kin, kin[parent].first_child, child, prev, next);
    heights_raise(m, child);
}

bool seq_family_attach(seq_motion *m, uint32_t child, uint32_t parent)
{
    if (seq_parent_of(m, child) == parent)
        return true;
    if (!seq_family_reserve(m, 0))
        return false;
    if (!m->shapes.live)
        seq_family_link(m, child, parent);
    else if (!seq_remote_relink(m, child, parent))
        return false;
    seq_touch(m, child);
    return true;
}

/* ---- What has changed in the world ---- */

SEQ_INLINE bool bit_is_set(const uint64_t *bits, uint32_t object)
{
    return bits[object / 64] >> object % 64 & 1;
}

/* A descendant whose bit is set already has had, or will have, a walk of its own. */
static void mark_family(const seq_motion *m, uint32_t root, uint64_t *bits)
{
    for (uint32_t o = seq_first_child(m, root); o;) {
        bool was_set = bit_is_set(bits, o);
        bits[o / 64] |= UINT64_C(1) << o % 64;
        o = was_set ? seq_family_skip(m, root, o) : seq_family_next(m, root, o);
    }
}

void seq_family_mark_descendants(const seq_motion *m, uint64_t *bits)
{
    uint32_t count = m->kin.count < m->object_count ? m->kin.count : m->object_count;
    for (uint32_t word = 0; word * 64 < count; word++)
        for (uint64_t left = bits[word]; left; left &= left - 1)
            mark_family(m, word * 64 + seq_lowest_bit(left), bits);
}
