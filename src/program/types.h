/* Sets of types, and what each type is. */
#ifndef SEQ_PROGRAM_TYPES_H
#define SEQ_PROGRAM_TYPES_H

#include "seq.h"

/* A set of types has one bit for each. */
typedef enum seq_types {
    SEQ_A_NUMBER = 1 << SEQ_TYPE_NUMBER,
    SEQ_A_BOOL = 1 << SEQ_TYPE_BOOL,
    SEQ_A_STRING = 1 << SEQ_TYPE_STRING,
    SEQ_A_VEC2 = 1 << SEQ_TYPE_VEC2,
    SEQ_A_VEC3 = 1 << SEQ_TYPE_VEC3,
    SEQ_A_COLOR = 1 << SEQ_TYPE_COLOR,
    SEQ_AN_EASE = 1 << SEQ_TYPE_EASE,
    SEQ_AN_OBJECT = 1 << SEQ_TYPE_OBJECT,
    SEQ_A_GROUP = 1 << SEQ_TYPE_GROUP,
    SEQ_A_CHANNEL = 1 << SEQ_TYPE_CHANNEL,
    SEQ_A_VECTOR = SEQ_A_VEC2 | SEQ_A_VEC3,
    SEQ_A_QUANTITY = SEQ_A_NUMBER | SEQ_A_VECTOR | SEQ_A_COLOR,
    SEQ_A_PROPERTY_VALUE = SEQ_A_QUANTITY | SEQ_A_BOOL | SEQ_A_STRING | SEQ_AN_OBJECT,
    SEQ_ANY_TYPE = 2 * SEQ_A_CHANNEL - SEQ_A_NUMBER
} seq_types;

/* `type` may be any number, as in a damaged file. */
static inline bool seq_type_in(uint32_t type, uint32_t types)
{
    return type < 32 && types >> type & 1;
}

#endif
