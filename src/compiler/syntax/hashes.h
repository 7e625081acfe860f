/* What one node adds to the hash of a statement or a clip.
 *
 * Saved games hold these hashes. A new kind of node therefore gets a new code in `seq_node_codes`,
 * and the old ones, like the values of the nodes' forms, never change. */
#ifndef SEQ_COMPILER_SYNTAX_HASHES_H
#define SEQ_COMPILER_SYNTAX_HASHES_H

#include "compiler/syntax/tree.h"

/* clang-format off */
static const uint8_t seq_node_codes[] = {
    [SEQ_NODE_NUMBER] = 1,   [SEQ_NODE_BOOL] = 2,       [SEQ_NODE_STRING] = 3,     [SEQ_NODE_COLOR] = 4,
    [SEQ_NODE_NAME] = 5,     [SEQ_NODE_VECTOR] = 6,     [SEQ_NODE_LIST] = 7,       [SEQ_NODE_NEGATE] = 8,
    [SEQ_NODE_NOT] = 9,      [SEQ_NODE_BINARY] = 10,    [SEQ_NODE_CHOICE] = 11,    [SEQ_NODE_MEMBER] = 12,
    [SEQ_NODE_INDEX] = 13,   [SEQ_NODE_APPLY] = 14,     [SEQ_NODE_CLAUSE] = 15,    [SEQ_NODE_PARAMETER] = 16,
    [SEQ_NODE_ARM] = 17,     [SEQ_NODE_SIGNATURE] = 18, [SEQ_NODE_BLOCK] = 19,     [SEQ_NODE_BARE] = 20,
    [SEQ_NODE_LET] = 21,     [SEQ_NODE_VAR] = 22,       [SEQ_NODE_ASSIGN] = 23,    [SEQ_NODE_ACTION] = 24,
    [SEQ_NODE_CALL] = 25,    [SEQ_NODE_COMMAND] = 26,   [SEQ_NODE_PRINT] = 27,     [SEQ_NODE_IF] = 28,
    [SEQ_NODE_LOOP] = 29,    [SEQ_NODE_REPEAT] = 30,    [SEQ_NODE_FOR] = 31,       [SEQ_NODE_BREAK] = 32,
    [SEQ_NODE_RETURN] = 33,  [SEQ_NODE_CONTINUE] = 34,  [SEQ_NODE_ASYNC] = 35,     [SEQ_NODE_PARALLEL] = 36,
    [SEQ_NODE_INNER] = 37,   [SEQ_NODE_DEFER] = 38,     [SEQ_NODE_JOB] = 39,       [SEQ_NODE_EMIT] = 40,
    [SEQ_NODE_WAIT] = 41,    [SEQ_NODE_GOTO] = 42,      [SEQ_NODE_REQUEST] = 43,   [SEQ_NODE_RELEASE] = 44,
    [SEQ_NODE_HANDLER] = 45, [SEQ_NODE_STATE] = 46,     [SEQ_NODE_ROUTINE] = 47};
/* clang-format on */

static inline uint64_t seq_hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* All that the node says, other than a number, colour or string. */
static inline uint64_t seq_node_shape(const seq_node *node)
{
    const uint64_t named = 1U << SEQ_NODE_NAME | 1U << SEQ_NODE_MEMBER | 1U << SEQ_NODE_CLAUSE |
                           1U << SEQ_NODE_PARAMETER | 1U << SEQ_NODE_SIGNATURE;
    uint64_t shape = seq_node_codes[node->kind];
    if (node->kind != SEQ_NODE_NUMBER)
        shape |= (uint64_t)(node->kind == SEQ_NODE_BOOL ? node->truth : node->form) << 8;
    return named >> node->kind & 1 ? shape | (uint64_t)node->word->hash << 32 : shape;
}

static inline uint64_t seq_node_literal(const seq_node *node)
{
    if (node->kind == SEQ_NODE_NUMBER)
        return (seq_slot){.number = node->number}.bits;
    if (node->kind == SEQ_NODE_STRING)
        return (uint64_t)node->word->hash << 32;
    return node->kind == SEQ_NODE_COLOR ? (uint64_t)node->rgb << 32 : 0;
}

#endif
