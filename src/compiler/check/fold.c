/* Computing what is known while compiling, with the VM's own arithmetic. A `let` function is run on
 * its tree, within a budget. */
#include "compiler/check/checker.h"

#include "program/pure.h"

enum { MOST_FOLDING_STEPS = 1 << 20, DEEPEST_FOLDED_CALL = 256, DEEPEST_FOLDED_NODE = 1024 };

seq_typed seq_fold(seq_instruction instruction, seq_type result, const seq_typed *inputs,
                   uint32_t count)
{
    seq_typed typed = {.type = (uint8_t)result, .is_known = seq_op_is_pure(instruction.op)};
    for (uint32_t i = 0; i < count; i++) {
        if (!inputs[i].type)
            return SEQ_UNTYPED;
        typed.is_known &= inputs[i].is_known;
    }
    if (typed.is_known)
        seq_pure_apply(instruction.op, instruction.type, instruction.mode, typed.value.slots,
                       inputs[0].value.slots, inputs[count > 1].value.slots,
                       inputs[count - 1].value.slots);
    return typed;
}

seq_typed seq_fold_operation(seq_operation operation, seq_typed left, seq_typed right)
{
    if (!left.is_known || !right.is_known)
        return seq_typed_as(operation.result);
    seq_typed inputs[2] = {operation.is_swapped ? right : left,
                           operation.is_swapped ? left : right};
    seq_typed typed = seq_fold((seq_instruction){.op = operation.op, .type = operation.type},
                               operation.result, inputs, 2);
    typed.value.slots[0].bits ^= operation.is_negated;
    return typed;
}

seq_typed seq_fold_negation(seq_typed operand)
{
    seq_typed inputs[2] = {operand, seq_known_number(-1)};
    uint8_t op = operand.type == SEQ_TYPE_NUMBER ? SEQ_OP_NEG : SEQ_OP_VSCALE;
    return seq_fold((seq_instruction){.op = op, .type = operand.type}, operand.type, inputs, 2);
}

/* A result that is not known says that the budget has run out. */
typedef struct folding {
    seq_checker *c;
    uint64_t steps; /* that are left */
    uint32_t calls, depth;
    /* The present function's first parameter: as a local, and on the checker's stack. */
    uint32_t first_local, frame;
} folding;

static void fold_node(folding *f, const seq_node *node, seq_typed *result);

static bool fold_argument(folding *f, const seq_node **argument, uint32_t parameter)
{
    seq_checker *c = f->c;
    seq_typed typed = c->facts->entities.at[parameter].typed;
    if ((*argument)->kind)
        fold_node(f, *argument, &typed);
    *argument = &c->nodes[(*argument)->next];
    return typed.is_known && seq_unit_push(c->unit, c->stack, typed.value);
}

static void fold_formula(folding *f, const seq_node *call, uint32_t symbol, seq_typed *result)
{
    seq_checker *c = f->c;
    const seq_entity *formula = &c->facts->entities.at[symbol];
    const seq_node *argument = &c->nodes[call->call.arguments];
    uint32_t count = c->program->symbols.at[symbol].count, frame = c->stack.count;
    uint32_t outer_local = f->first_local, outer_frame = f->frame;
    bool is_ready = f->calls < DEEPEST_FOLDED_CALL && f->steps > count;
    f->steps -= is_ready ? count : 0;
    for (uint32_t i = 1; i <= count && is_ready; i++)
        is_ready = fold_argument(f, &argument, symbol + i);
    if (is_ready) {
        f->first_local = formula->first_local;
        f->frame = frame;
        f->calls++;
        fold_node(f, &c->nodes[formula->node->routine.body], result);
        f->calls--;
    }
    f->first_local = outer_local;
    f->frame = outer_frame;
    c->stack.count = frame;
}

/* A vector's parts, or the arguments of a built-in function. */
SEQ_APART static void fold_items(folding *f, const seq_builtin *row, seq_node_id first,
                                 seq_typed *result)
{
    seq_typed inputs[SEQ_MOST_BUILTIN_ARGUMENTS];
    uint32_t count = 0;
    inputs[0] = inputs[1] = inputs[2] = seq_known_number(seq_absent_argument(row->code));
    SEQ_EACH_NODE (f->c->nodes, each, first)
        fold_node(f, each, &inputs[count++]);
    *result = seq_fold(seq_builtin_instruction(row, inputs[0].type, inputs[count > 1].type),
                       result->type, inputs, SEQ_MOST_BUILTIN_ARGUMENTS);
}

SEQ_APART static void fold_binary(folding *f, const seq_node *node, seq_typed *result)
{
    const seq_node *nodes = f->c->nodes, *step = node;
    for (; nodes[step->binary.left].kind == SEQ_NODE_BINARY && f->steps; f->steps--)
        step = &nodes[step->binary.left];
    fold_node(f, &nodes[step->binary.left], result);
    for (seq_typed right; result->is_known; step = &nodes[step->binary.outer]) {
        if (step->form < SEQ_OPERATOR_AND) {
            fold_node(f, &nodes[step->binary.right], &right);
            *result = seq_fold_operation(seq_choose_operation(step->form, result->type, right.type),
                                         *result, right);
        } else if (result->value.slots[0].bits != (step->form == SEQ_OPERATOR_OR)) {
            fold_node(f, &nodes[step->binary.right], result);
        }
        if (step == node)
            break;
    }
}

SEQ_APART static void fold_unary(const seq_node *node, const seq_fact *fact, seq_typed *operand)
{
    seq_instruction part = {.op = SEQ_OP_PART, .mode = (uint8_t)(fact->declaration - 1)};
    if (node->kind == SEQ_NODE_MEMBER)
        *operand = seq_fold(part, SEQ_TYPE_NUMBER, operand, 1);
    else if (node->kind == SEQ_NODE_NEGATE)
        *operand = seq_fold_negation(*operand);
    else
        operand->value.slots[0].bits ^= 1;
}

static void fold_compound(folding *f, const seq_node *node, seq_typed *result)
{
    static const seq_builtin vector = {.code = SEQ_OP_VECTOR};
    const seq_node *nodes = f->c->nodes;
    const seq_fact *callee;
    switch (node->kind) {
    case SEQ_NODE_VECTOR:
        fold_items(f, &vector, node->items, result);
        break;
    case SEQ_NODE_BINARY:
        fold_binary(f, node, result);
        break;
    case SEQ_NODE_CHOICE:
        fold_node(f, &nodes[node->choice.condition], result);
        if (result->is_known)
            fold_node(f, &nodes[result->value.slots[0].bits ? node->choice.yes : node->choice.no],
                      result);
        break;
    case SEQ_NODE_APPLY:
        callee = seq_fact_for(f->c, &nodes[node->call.callee]);
        if (callee->meaning == SEQ_MEANS_BUILTIN)
            fold_items(f, &seq_builtins[callee->declaration], node->call.arguments, result);
        else
            fold_formula(f, node, callee->declaration, result);
        break;
    case SEQ_NODE_MEMBER:
    case SEQ_NODE_NEGATE:
    case SEQ_NODE_NOT:
        fold_node(f, &nodes[node->kind == SEQ_NODE_MEMBER ? node->owner : node->operand], result);
        fold_unary(node, seq_fact_for(f->c, node), result);
        break;
    default:
        break;
    }
}

static void fold_node(folding *f, const seq_node *node, seq_typed *result)
{
    const seq_fact *fact = seq_fact_for(f->c, node);
    *result = seq_typed_of(f->c, node);
    if (!f->steps || f->depth == DEEPEST_FOLDED_NODE) {
        result->is_known = false;
    } else if (!fact->is_known && fact->meaning == SEQ_MEANS_LOCAL) {
        result->value = f->c->stack.at[f->frame + fact->declaration - f->first_local];
        result->is_known = true;
    } else if (!fact->is_known) {
        f->steps--;
        f->depth++;
        fold_compound(f, node, result);
        f->depth--;
        result->type = fact->type;
    }
}

bool seq_fold_call(seq_checker *c, const seq_node *call, seq_typed *result)
{
    uint64_t budget = c->folding_work < MOST_FOLDING_STEPS ? c->folding_work : MOST_FOLDING_STEPS;
    folding f = {.c = c, .steps = budget};
    if (!c->unit->halted)
        fold_formula(&f, call, seq_fact_for(c, &c->nodes[call->call.callee])->declaration, result);
    c->folding_work -= budget - f.steps;
    return result->is_known;
}
