/* Blocks, the choice among statements, and the simple ones. */
#include "compiler/check/warnings.h"

#include "compiler/syntax/vocabulary.h"

seq_extent seq_first_word(const seq_checker *c, const seq_node *node)
{
    if (node->kind == SEQ_NODE_BARE || node->kind == SEQ_NODE_ASSIGN)
        return c->nodes[node->kind == SEQ_NODE_BARE ? node->operand : node->assign.target].at;
    size_t size = strspn(seq_unit_text(c->unit, node->at.start), "abcdefghijklmnopqrstuvwxyz");
    return (seq_extent){node->at.start, node->at.start + (uint32_t)size};
}

void seq_forbid_in_defer(seq_checker *c, const seq_node *node, const char *what)
{
    if (c->context.kind != SEQ_BODY_DEFER && c->context.kind != SEQ_BODY_COMMAND)
        return;
    seq_complain(c->unit, seq_first_word(c, node), "a %s runs in one instant, and cannot %s",
                 c->context.kind == SEQ_BODY_DEFER ? "'defer'" : "command", what);
    if (node->kind != SEQ_NODE_RETURN && !seq_leaves_cleanup(node))
        seq_explain(c->unit, SEQ_NO_INDEX, "it can 'spawn' or 'queue' this as a job");
}

/* `delay` and `block`. */
static void check_pause(seq_checker *c, const seq_node *node)
{
    seq_node_id subject = node->command.subject;
    seq_forbid_in_defer(c, node, "wait");
    if (!subject) {
        c->waits++;
        seq_await_async(c, node, c->context.endless_async, c->has_sequel);
        return;
    }
    seq_typed typed = seq_check_as(
        c, subject, SEQ_A_NUMBER | (node->form == SEQ_COMMAND_BLOCK ? SEQ_A_CHANNEL : 0));
    seq_check_duration(c, &c->nodes[subject], typed);
    c->waits += !seq_is_known_as(typed, SEQ_TYPE_NUMBER) || typed.value.slots[0].number != 0;
}

/* The local is made when the first `at` needs it, so it lies in no scope. */
void seq_check_cue(seq_checker *c, const seq_node *node, seq_node_id time)
{
    seq_check_as(c, time, SEQ_A_NUMBER);
    seq_warn_of_bare_duration(c, &c->nodes[time]);
    if (!c->context.timed)
        return;
    const seq_fact *start = seq_fact_for(c, c->context.timed);
    if (!start->meaning) {
        uint32_t scope = seq_scope_open(c);
        uint32_t local = seq_scope_bind(c, seq_unit_name(c->unit, "(start)"), SEQ_NO_INDEX,
                                        SEQ_LOCAL_START, seq_typed_as(SEQ_TYPE_NUMBER));
        seq_scope_close(c, scope, node->at.start);
        seq_note_meaning(c, c->context.timed, SEQ_MEANS_LOCAL, local);
    }
    seq_note_meaning(c, node, SEQ_MEANS_LOCAL, start->declaration);
}

static void check_command(seq_checker *c, const seq_node *node)
{
    static const uint32_t subjects[] = {[SEQ_COMMAND_STOP] =
                                            SEQ_AN_OBJECT | SEQ_MANY_OBJECTS | SEQ_A_CHANNEL,
                                        [SEQ_COMMAND_DESTROY] = SEQ_AN_OBJECT | SEQ_MANY_OBJECTS,
                                        [SEQ_COMMAND_EXPECT] = SEQ_A_BOOL,
                                        [SEQ_COMMAND_PAUSE] = SEQ_A_CHANNEL,
                                        [SEQ_COMMAND_RESUME] = SEQ_A_CHANNEL,
                                        [SEQ_COMMAND_FINISH] = SEQ_A_CHANNEL,
                                        [SEQ_COMMAND_TIMESCALE] = SEQ_A_CHANNEL,
                                        [SEQ_COMMAND_HOLD] = SEQ_AN_OBJECT | SEQ_A_CHANNEL};
    if (node->form == SEQ_COMMAND_DELAY || node->form == SEQ_COMMAND_BLOCK) {
        check_pause(c, node);
        return;
    }
    if (node->form == SEQ_COMMAND_AT) {
        seq_forbid_in_defer(c, node, "wait");
        seq_check_cue(c, node, node->command.subject);
        c->waits++;
        return;
    }
    if (node->form == SEQ_COMMAND_HOLD)
        seq_check_cleanup(c, node);
    seq_check_as(c, node->command.subject, subjects[node->form]);
    if (node->command.amount)
        seq_check_as(c, node->command.amount, SEQ_A_NUMBER);
    if (node->form == SEQ_COMMAND_EXPECT)
        seq_add_symbol(c, SEQ_KIND_EXPECT, seq_unit_name(c->unit, ""), NULL, node->at.start);
    /* A loop ends when its object is gone. */
    if (node->form == SEQ_COMMAND_DESTROY)
        c->context.endless_async = SEQ_NO_INDEX;
}

static void check_print(seq_checker *c, const seq_node *node)
{
    SEQ_EACH_NODE (c->nodes, each, node->items)
        seq_check_expression(c, each);
}

static void check_method_arguments(seq_checker *c, const seq_node *node, const seq_method *method)
{
    seq_node_id argument = node->call.arguments;
    size_t count = 0;
    for (; count < SEQ_COUNT(method->parameters) && method->parameters[count] && argument;
         count++) {
        seq_check_as(c, argument, method->parameters[count]);
        argument = c->nodes[argument].next;
    }
    if (argument || (count < SEQ_COUNT(method->parameters) && method->parameters[count]))
        seq_complain(c->unit, node->at, "'%s' takes %s", method->name, method->takes);
}

static void check_group_method(seq_checker *c, const seq_node *node, const seq_node *member)
{
    seq_guess guess = {.typed = member->word->text};
    for (const seq_method *method = seq_methods; method < seq_methods + seq_method_count;
         method++) {
        if (!strcmp(method->name, member->word->text)) {
            seq_note_meaning(c, member, SEQ_MEANS_METHOD, method->op);
            seq_typed owner = seq_check_expression(c, &c->nodes[member->owner]);
            if (seq_type_is_list(owner.type))
                seq_complain(c->unit, node->at,
                             "a list never changes; to extend a 'var', write 'l += [x]'");
            else if (seq_require(c, &c->nodes[member->owner], owner, SEQ_A_GROUP).type)
                check_method_arguments(c, node, method);
            return;
        }
        seq_guess_try(&guess, method->name);
    }
    seq_complain(c->unit, seq_word_extent(member), "there is no method '%s'", member->word->text);
    if (!seq_suggest(c->unit, &guess))
        seq_explain(
            c->unit, SEQ_NO_INDEX,
            "only groups have methods: add(o), insert(i, o), remove(o), clear() and shuffle()");
}

static void check_bare(seq_checker *c, const seq_node *node)
{
    const seq_node *head = &c->nodes[node->kind == SEQ_NODE_APPLY ? node->call.callee : 0];
    if (head->kind == SEQ_NODE_MEMBER) {
        check_group_method(c, node, head);
        return;
    }
    const seq_node *name = head->kind ? head : node;
    const seq_word *word = name->kind == SEQ_NODE_NAME ? name->word : NULL;
    bool is_callable = word && word->symbol[SEQ_CALLABLES] != SEQ_NO_INDEX;
    if (word && !is_callable && word->symbol[SEQ_EVENTS] != SEQ_NO_INDEX)
        seq_complain(c->unit, name->at, "an event is sent with 'emit %s'", word->text);
    else if (word && !is_callable && seq_complain_if_misspelt(c->unit, name->at, word->text))
        return;
    else if (is_callable || (word && head->kind && !word->builtin))
        seq_complain(c->unit, name->at, "a call starts with 'call', as in 'call %s'", word->text);
    else
        seq_complain(c->unit, node->at, "expected a statement; this value is not used");
}

static void check_return(seq_checker *c, const seq_node *node)
{
    seq_forbid_in_defer(c, node, "'return'");
    c->exits++;
    c->has_returned |= !c->context.is_in_job && !c->context.is_in_handler;
}

static void complain_of_misplaced(seq_checker *c, const seq_node *node)
{
    seq_extent word = seq_first_word(c, node);
    if (node->kind == SEQ_NODE_STATE) {
        seq_complain(c->unit, word, "a 'state' stands directly inside a brain or a pool");
    } else if (node->kind == SEQ_NODE_HANDLER) {
        seq_complain(c->unit, word, "an 'on' stands directly inside a brain or one of its states");
        seq_explain(c->unit, SEQ_NO_INDEX, "a sequence hears an event with 'wait'");
    } else if (node->kind == SEQ_NODE_IMPORT) {
        seq_complain(c->unit, node->at, "an 'import' stands at the top level of the file");
    } else {
        seq_complain(c->unit, word, "this '%.*s' must be declared at the top level of the file",
                     SEQ_QUOTE(c->unit, word));
        c->nodes[seq_declared_name(node)].word->excused = true;
    }
}

static void check_by_kind(seq_checker *c, const seq_node *node)
{
    /* clang-format off */
    switch (node->kind) {
    case SEQ_NODE_BROKEN:   break;
    case SEQ_NODE_BARE:     check_bare(c, &c->nodes[node->operand]); break;
    case SEQ_NODE_LET:
    case SEQ_NODE_VAR:      seq_check_local(c, node); break;
    case SEQ_NODE_ASSIGN:   seq_check_assignment(c, node); break;
    case SEQ_NODE_ACTION:   seq_check_action(c, node); break;
    case SEQ_NODE_CALL:     seq_check_call(c, node, false); break;
    case SEQ_NODE_COMMAND:  check_command(c, node); break;
    case SEQ_NODE_PRINT:    check_print(c, node); break;
    case SEQ_NODE_IF:       seq_check_if(c, node); break;
    case SEQ_NODE_LOOP:     seq_check_loop(c, node); break;
    case SEQ_NODE_REPEAT:   seq_check_repeat(c, node); break;
    case SEQ_NODE_FOR:      seq_check_for(c, node); break;
    case SEQ_NODE_BREAK:
    case SEQ_NODE_CONTINUE: seq_check_break(c, node); break;
    case SEQ_NODE_RETURN:   check_return(c, node); break;
    case SEQ_NODE_ASYNC:    seq_check_async(c, node); break;
    case SEQ_NODE_PARALLEL:
    case SEQ_NODE_INNER:    seq_check_branches(c, node); break;
    case SEQ_NODE_DEFER:    seq_check_defer(c, node); break;
    case SEQ_NODE_JOB:      seq_check_job(c, node); break;
    case SEQ_NODE_EMIT:     seq_check_emit(c, node); break;
    case SEQ_NODE_WAIT:     seq_check_wait(c, node); break;
    case SEQ_NODE_GOTO:     seq_check_goto(c, node); break;
    case SEQ_NODE_REQUEST:  seq_check_request(c, node); break;
    case SEQ_NODE_RELEASE:  seq_check_release(c, node); break;
    default:                complain_of_misplaced(c, node);
    }
    /* clang-format on */
}

void seq_check_statement(seq_checker *c, const seq_node *node)
{
    if (!seq_descend(c, node))
        return;
    check_by_kind(c, node);
    c->depth--;
}

void seq_check_block(seq_checker *c, const seq_node *block)
{
    bool skips_handlers =
        c->context.kind == SEQ_BODY_STATE && !c->depth && c->context.brain != SEQ_NO_INDEX;
    uint32_t outer = seq_scope_open(c);
    SEQ_EACH_NODE (c->nodes, each, block->block.statements) {
        c->has_sequel = each->next || c->context.goes_on;
        c->is_followed = each->next || c->context.task_goes_on;
        if (!skips_handlers || each->kind != SEQ_NODE_HANDLER)
            seq_check_statement(c, each);
        seq_warn_of_indented_delay(c, each);
    }
    seq_scope_close(c, outer, block->at.end);
}

void seq_check_timed_block(seq_checker *c, const seq_node *block)
{
    uint32_t outer = seq_scope_open(c);
    c->context.timed = block;
    seq_check_shared_clauses(c, block);
    seq_check_block(c, block);
    seq_scope_close(c, outer, block->at.end);
}

seq_typed seq_check_value(seq_checker *c, const seq_node *node)
{
    if (node->kind == SEQ_NODE_CALL && c->context.kind != SEQ_BODY_MACHINE)
        return seq_check_call(c, node, true);
    return seq_check_expression(c, node);
}
