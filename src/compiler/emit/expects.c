/* An `expect` keeps both sides of a comparison, so that a failure can show them. */
#include "compiler/emit/expects.h"

static bool is_comparison_node(const seq_node *node)
{
    return node->kind == SEQ_NODE_BINARY && node->form >= SEQ_OPERATOR_LESS &&
           node->form <= SEQ_OPERATOR_UNEQUAL;
}

static bool is_conjunction_node(const seq_node *node)
{
    return node->kind == SEQ_NODE_BINARY && node->form == SEQ_OPERATOR_AND;
}

/* NULL unless the node is a call of `near`. */
static const seq_builtin *near_of(const seq_emitter *e, const seq_node *node)
{
    const seq_fact *callee =
        node->kind == SEQ_NODE_APPLY ? &e->facts->of_nodes.at[node->call.callee] : NULL;
    if (!callee || callee->meaning != SEQ_MEANS_BUILTIN)
        return NULL;
    const seq_builtin *row = &seq_builtins[callee->declaration];
    return row->form == SEQ_BUILTIN_ALIKE && row->code == SEQ_OP_NEAR ? row : NULL;
}

/* Computes a condition. If it compares two values, they are left in `sides`, below the result. */
static seq_term emit_expected(seq_emitter *e, seq_node_id id, seq_term *sides)
{
    const seq_node *node = &e->nodes[id];
    const seq_builtin *nearness = near_of(e, node);
    if (!nearness && !is_comparison_node(node))
        return seq_emit_term(e, id);
    seq_node_id left = nearness ? node->call.arguments : node->binary.left;
    seq_node_id right = nearness ? e->nodes[left].next : node->binary.right;
    sides[0] = seq_emit_term(e, left);
    sides[1] = seq_emit_term(e, right);
    uint32_t mark = e->body.top;
    if (!nearness)
        return seq_code_operator(e, node, sides[0], sides[1], mark);
    seq_node_id tolerance = e->nodes[right].next;
    seq_term terms[] = {sides[0], sides[1],
                        tolerance ? seq_emit_term(e, tolerance)
                                  : seq_number_term(seq_absent_argument(SEQ_OP_NEAR))};
    seq_instruction instruction = seq_builtin_instruction(nearness, sides[0].type, sides[1].type);
    instruction.place = node->at.start;
    return seq_code_compute(e, instruction, SEQ_TYPE_BOOL, mark, terms, SEQ_COUNT(terms));
}

static seq_term emit_one_expect(seq_emitter *e, seq_node_id id, seq_offset place)
{
    seq_term sides[2] = {SEQ_NO_TERM, SEQ_NO_TERM};
    seq_term holds = emit_expected(e, id, sides);
    uint32_t first = e->program->items.count;
    for (size_t i = 0; sides[0].type && i < SEQ_COUNT(sides); i++)
        seq_unit_record(e->unit, items, (seq_item){sides[i].type, seq_code_operand(e, &sides[i])});
    SEQ_CODE(e, EXPECT, place, .a = first, .b = e->program->items.count - first,
             .c = seq_code_operand(e, &holds));
    return holds;
}

/* Each operand of `and` is expected by itself, until one fails. */
void seq_emit_expect(seq_emitter *e, const seq_node *node)
{
    uint32_t mark = e->body.top, failed = SEQ_NO_INDEX;
    seq_node_id whole = node->command.subject, step = whole, first = whole;
    for (; is_conjunction_node(&e->nodes[first]); first = e->nodes[first].binary.left)
        step = first;
    seq_term holds = emit_one_expect(e, first, node->at.start);
    for (bool goes_on = first != whole; goes_on; step = e->nodes[step].binary.outer) {
        seq_code_jump_unless(e, &failed, holds, node->at.start);
        e->body.top = mark;
        holds = emit_one_expect(e, e->nodes[step].binary.right, node->at.start);
        goes_on = step != whole;
    }
    seq_code_land(e, failed);
}
