/* Sets of types, and the messages for a value of the wrong one. */
#ifndef SEQ_COMPILER_TYPES_H
#define SEQ_COMPILER_TYPES_H

#include "compiler/coder.h"

/* "a number", "an object", ... */
const char *seq_type_phrase(seq_type type);
/* The type that a name stands for, or none after a complaint. */
seq_type seq_type_named(seq_coder *c, const seq_node *name);

SEQ_COLD void seq_complain_of_type(seq_coder *c, const seq_node *node, seq_type found,
                                   uint32_t types);

/* The term of `node` if it has one of these types, and otherwise none. */
static inline seq_term seq_require(seq_coder *c, const seq_node *node, seq_term term,
                                   uint32_t types)
{
    if (seq_type_in(term.type, types))
        return term;
    seq_complain_of_type(c, node, term.type, types);
    return SEQ_NO_TERM;
}

/* Likewise for one type, to which a vec2 may widen. */
seq_term seq_convert(seq_coder *c, const seq_node *node, seq_term term, seq_type type);
/* The type that two values have in common, or none. */
seq_type seq_common_type(seq_type first, seq_type second);
/* What may be given to a property, or to one part of it. */
uint32_t seq_property_types(const seq_coder *c, uint32_t property, uint8_t part);
/* From 1 to 3, or 0 if a value of this type has no such part. */
uint8_t seq_part_named(seq_type type, const seq_word *name);

#endif
