/* Sending and hearing events, and requesting and releasing a pool's states. */
#include "compiler/check/checker.h"

/* Gives the event, or SEQ_NO_INDEX after an error. */
static uint32_t check_event_use(seq_checker *c, const seq_node *statement, seq_event_use use)
{
    const seq_node *written = &c->nodes[statement->signal.event];
    if (use.name->kind != SEQ_NODE_NAME && use.name->kind != SEQ_NODE_MEMBER) {
        seq_complain(c->unit, written->at, "expected an event, as in 'day_start' or 'hero.hit'");
        if (written->kind == SEQ_NODE_NUMBER && statement->kind == SEQ_NODE_WAIT)
            seq_explain(c->unit, SEQ_NO_INDEX, "to let time pass, write 'delay %.*s'",
                        SEQ_QUOTE(c->unit, written->at));
        return SEQ_NO_INDEX;
    }
    if (use.object)
        seq_check_as(c, use.object, SEQ_AN_OBJECT);
    return seq_scope_find(c, use.name, SEQ_EVENTS, UINT32_MAX, &c->nodes[use.values]);
}

void seq_check_emit(seq_checker *c, const seq_node *node)
{
    seq_event_use use = seq_read_event(c->nodes, node);
    seq_check_arguments(c, check_event_use(c, node, use), use.name, use.values);
}

static void declare_heard(seq_checker *c, uint32_t event, seq_event_use use)
{
    uint32_t count = event == SEQ_NO_INDEX ? 0 : c->program->symbols.at[event].count;
    uint32_t named = 0, first_local = c->facts->locals.count;
    SEQ_EACH_NODE (c->nodes, name, use.values) {
        seq_type type =
            ++named <= count ? c->program->symbols.at[event + named].type : SEQ_TYPE_NONE;
        if (name->kind != SEQ_NODE_NAME) {
            seq_complain(c->unit, name->at, "expected a name for the event's value");
            continue;
        }
        uint32_t twin = name->word->local;
        if (twin != SEQ_NO_INDEX && twin >= first_local)
            seq_complain_of_twin(c, name, c->facts->locals.at[twin].place);
        seq_scope_declare(c, name, SEQ_LOCAL_HEARD, seq_typed_as(type));
    }
    if (named && named != count && event != SEQ_NO_INDEX) {
        seq_complain(c->unit, seq_word_extent(use.name),
                     "'%s' carries %u value%s; a listener names all or none", use.name->word->text,
                     (unsigned)count, count == 1 ? "" : "s");
        seq_explain(c->unit, c->program->symbols.at[event].place, "it is declared here");
    }
}

void seq_check_wait(seq_checker *c, const seq_node *node)
{
    seq_event_use use = seq_read_event(c->nodes, node);
    seq_forbid_in_defer(c, node, "wait");
    c->waits++;
    declare_heard(c, check_event_use(c, node, use), use);
}

void seq_check_handler(seq_checker *c, const seq_node *node)
{
    seq_event_use use = seq_read_event(c->nodes, node);
    uint32_t event = check_event_use(c, node, use);
    seq_check_context outer = seq_context_enter(c, SEQ_BODY_HANDLER, &c->nodes[node->signal.block]);
    uint32_t scope = seq_scope_open(c);
    declare_heard(c, event, use);
    seq_check_timed_block(c, &c->nodes[node->signal.block]);
    seq_scope_close(c, scope, node->at.end);
    seq_context_leave(c, &outer);
}

void seq_check_request(seq_checker *c, const seq_node *node)
{
    seq_clause_set clauses;
    seq_check_pool_state(c, &c->nodes[node->request.subject]);
    seq_check_as(c, node->request.object, SEQ_AN_OBJECT);
    seq_check_clauses(c, &clauses, node->request.clauses, SEQ_OF_REQUEST);
}

/* In `release p.x`, a pool named `p` wins over an object. */
static bool names_a_pool_state(const seq_checker *c, const seq_node *node)
{
    const seq_node *name = &c->nodes[seq_pool_name(node)];
    if (name->kind != SEQ_NODE_NAME)
        return false;
    uint32_t symbol = name->word->symbol[SEQ_CALLABLES];
    if (symbol != SEQ_NO_INDEX && c->program->symbols.at[symbol].kind == SEQ_KIND_POOL)
        return true;
    return name->word->local == SEQ_NO_INDEX && name->word->symbol[SEQ_VALUES] == SEQ_NO_INDEX;
}

void seq_check_release(seq_checker *c, const seq_node *node)
{
    if (names_a_pool_state(c, &c->nodes[node->request.subject]))
        seq_check_pool_state(c, &c->nodes[node->request.subject]);
    else
        seq_check_as(c, node->request.subject, SEQ_A_STRING | SEQ_AN_OBJECT);
    seq_check_as(c, node->request.object, SEQ_AN_OBJECT);
}
