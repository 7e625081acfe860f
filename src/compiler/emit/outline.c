/* The outline: each routine's statements as a tree, with the hashes by which a reload or a load
 * matches them. They are made from nodes, so spaces, comments and idle parentheses change none. */
#include "compiler/emit/emitter.h"
#include "compiler/syntax/hashes.h"

/* Hashes the statement without what its braces hold. Its nodes lie just below it. */
static void hash_head(const seq_node *nodes, const seq_node *statement, seq_statement *record)
{
    uint64_t exact = seq_node_shape(statement), head = exact;
    seq_offset start = statement->at.start, clause_start = SEQ_NO_INDEX;
    for (const seq_node *node = statement - 1; node > nodes && node->at.start >= start; node--) {
        uint64_t shape = seq_node_shape(node), has_next = (uint64_t)(node->next != 0) << 16;
        exact = seq_hash_mix(exact, (shape | has_next) + seq_node_literal(node));
        if (node->kind == SEQ_NODE_CLAUSE)
            clause_start = node->at.start;
        /* A minus sign counts as part of its number. */
        if (node->at.start < clause_start && node->kind != SEQ_NODE_NEGATE)
            head = seq_hash_mix(head, shape);
        if (node->kind == SEQ_NODE_BLOCK && node->block.first_node)
            node = &nodes[node->block.first_node];
    }
    record->exact = exact;
    record->loose = record->head = (uint32_t)seq_hash_mix(head, 0);
}

void seq_outline_open(seq_emitter *e, const seq_node *node)
{
    seq_statement record = {
        .parent = e->statement, .start = e->program->code.count, .place = node->at.start};
    /* All that an `if` says is in its arms. */
    if (node->kind == SEQ_NODE_IF)
        record.exact = record.loose = record.head = seq_node_codes[SEQ_NODE_IF];
    else
        hash_head(e->nodes, node, &record);
    if (seq_unit_record(e->unit, statements, record))
        e->statement = e->program->statements.count - 1;
}

void seq_outline_close(seq_emitter *e)
{
    if (e->unit->halted)
        return;
    seq_statement *record = &e->program->statements.at[e->statement];
    record->end = e->program->statements.count;
    record->stop = e->program->code.count;
    e->statement = record->parent;
    if (record->parent == SEQ_NO_INDEX)
        return;
    seq_statement *parent = &e->program->statements.at[record->parent];
    parent->exact = seq_hash_mix(parent->exact, record->exact);
    parent->loose = (uint32_t)seq_hash_mix(parent->loose, (uint64_t)record->loose << 32);
}
