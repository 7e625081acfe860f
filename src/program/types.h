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
    SEQ_A_MEMBER = 2 * SEQ_A_CHANNEL - SEQ_A_NUMBER, /* all that a list can hold */
    SEQ_AN_EMPTY_LIST = 1 << SEQ_TYPE_LIST,
    SEQ_A_LIST = SEQ_AN_EMPTY_LIST | SEQ_A_MEMBER << SEQ_TYPE_LIST,
    SEQ_MANY_OBJECTS = SEQ_A_GROUP | SEQ_AN_OBJECT << SEQ_TYPE_LIST,
    SEQ_ANY_TYPE = SEQ_A_MEMBER | SEQ_A_LIST
} seq_types;

/* Inside the library, a list's type is SEQ_TYPE_LIST plus that of its members. SEQ_TYPE_LIST itself
 * is the type of a `[]` whose place does not say what it would hold. */
static inline seq_type seq_list_of(seq_type member)
{
    return (seq_type)(SEQ_TYPE_LIST + member);
}

static inline bool seq_type_is_list(uint32_t type)
{
    return type >= SEQ_TYPE_LIST;
}

/* The host sees one type for all lists. */
static inline seq_type seq_type_for_host(seq_type type)
{
    return seq_type_is_list(type) ? SEQ_TYPE_LIST : type;
}

/* Of a group or a list; none for any other type. */
static inline seq_type seq_member_type(seq_type type)
{
    if (type == SEQ_TYPE_GROUP)
        return SEQ_TYPE_OBJECT;
    return seq_type_is_list(type) ? (seq_type)(type - SEQ_TYPE_LIST) : SEQ_TYPE_NONE;
}

enum { SEQ_MAX_STRING_BYTES = 1 << 20, SEQ_MAX_LIST_MEMBERS = 1000000 };

/* `type` may be any number, as in a damaged file. */
static inline bool seq_type_in(uint32_t type, uint32_t types)
{
    return type < 32 && types >> type & 1;
}

#endif
