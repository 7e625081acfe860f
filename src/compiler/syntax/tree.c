/* Reading the tree without knowing each kind of node. */
#include "compiler/syntax/tree.h"

#define CHILDREN(...) ((seq_children){{__VA_ARGS__}})

seq_children seq_node_children(const seq_node *node)
{
    /* clang-format off */
    switch ((seq_node_kind)node->kind) {
    case SEQ_NODE_VECTOR:
    case SEQ_NODE_LIST:
    case SEQ_NODE_PRINT:     return CHILDREN(node->items);
    case SEQ_NODE_NEGATE:
    case SEQ_NODE_NOT:
    case SEQ_NODE_BARE:      return CHILDREN(node->operand);
    case SEQ_NODE_BINARY:    return CHILDREN(node->binary.left, node->binary.right);
    case SEQ_NODE_CHOICE:    return CHILDREN(node->choice.condition, node->choice.yes, node->choice.no);
    case SEQ_NODE_MEMBER:    return CHILDREN(node->owner);
    case SEQ_NODE_INDEX:     return CHILDREN(node->index.whole, node->index.position);
    case SEQ_NODE_APPLY:
    case SEQ_NODE_CALL:      return CHILDREN(node->call.callee, node->call.arguments, node->call.clauses);
    case SEQ_NODE_CLAUSE:    return CHILDREN(node->value);
    case SEQ_NODE_PARAMETER: return CHILDREN(node->parameter.type, node->parameter.fallback);
    case SEQ_NODE_SIGNATURE: return CHILDREN(node->signature.parameters, node->signature.result);
    case SEQ_NODE_BLOCK:     return CHILDREN(node->block.clauses, node->block.statements);
    case SEQ_NODE_LET:
    case SEQ_NODE_VAR:
    case SEQ_NODE_PROPERTY:
    case SEQ_NODE_GROUP:     return CHILDREN(node->binding.name, node->binding.type, node->binding.value);
    case SEQ_NODE_ASSIGN:    return CHILDREN(node->assign.target, node->assign.value);
    case SEQ_NODE_ACTION:    return CHILDREN(node->action.target, node->action.clauses);
    case SEQ_NODE_COMMAND:   return CHILDREN(node->command.subject, node->command.amount);
    case SEQ_NODE_IF:        return CHILDREN(node->arms);
    case SEQ_NODE_ARM:
    case SEQ_NODE_LOOP:      return CHILDREN(node->guarded.condition, node->guarded.block);
    case SEQ_NODE_REPEAT:    return CHILDREN(node->repeat.count, node->repeat.block);
    case SEQ_NODE_FOR:       return CHILDREN(node->each.names, node->each.source, node->each.limit, node->each.block);
    case SEQ_NODE_ASYNC:
    case SEQ_NODE_PARALLEL:
    case SEQ_NODE_INNER:
    case SEQ_NODE_DEFER:
    case SEQ_NODE_JOB:       return CHILDREN(node->task.channel, node->task.time, node->task.block);
    case SEQ_NODE_EMIT:
    case SEQ_NODE_WAIT:
    case SEQ_NODE_HANDLER:   return CHILDREN(node->signal.event, node->signal.block);
    case SEQ_NODE_GOTO:      return CHILDREN(node->next_state);
    case SEQ_NODE_REQUEST:
    case SEQ_NODE_RELEASE:   return CHILDREN(node->request.subject, node->request.object, node->request.clauses);
    case SEQ_NODE_STATE:     return CHILDREN(node->state.name, node->state.clauses, node->state.block);
    case SEQ_NODE_OBJECT:
    case SEQ_NODE_CHANNEL:   return CHILDREN(node->object.name, node->object.size, node->object.settings);
    case SEQ_NODE_ROUTINE:   return CHILDREN(node->routine.modifier, node->routine.signature, node->routine.clauses, node->routine.body);
    case SEQ_NODE_NONE:
    case SEQ_NODE_NUMBER:
    case SEQ_NODE_BOOL:
    case SEQ_NODE_STRING:
    case SEQ_NODE_COLOR:
    case SEQ_NODE_NAME:
    case SEQ_NODE_BROKEN:
    case SEQ_NODE_BREAK:
    case SEQ_NODE_CONTINUE:
    case SEQ_NODE_RETURN:
    case SEQ_NODE_IMPORT:    break;
    }
    /* clang-format on */
    return CHILDREN(0);
}

seq_node_id seq_declared_name(const seq_node *node)
{
    switch (node->kind) {
    case SEQ_NODE_LET:
    case SEQ_NODE_VAR:
    case SEQ_NODE_PROPERTY:
    case SEQ_NODE_GROUP:
        return node->binding.name;
    case SEQ_NODE_OBJECT:
    case SEQ_NODE_CHANNEL:
        return node->object.name;
    case SEQ_NODE_STATE:
        return node->state.name;
    case SEQ_NODE_ROUTINE:
        return node->routine.signature;
    default:
        return 0;
    }
}

seq_extent seq_word_extent(const seq_node *node)
{
    if (node->kind == SEQ_NODE_MEMBER)
        return (seq_extent){node->at.end - node->word->size, node->at.end};
    return node->at;
}

seq_event_use seq_read_event(const seq_node *nodes, const seq_node *statement)
{
    const seq_node *event = &nodes[statement->signal.event];
    bool has_values = event->kind == SEQ_NODE_APPLY;
    const seq_node *name = has_values ? &nodes[event->call.callee] : event;
    return (seq_event_use){.name = name,
                           .object = name->kind == SEQ_NODE_MEMBER ? name->owner : 0,
                           .values = has_values ? event->call.arguments : 0};
}
