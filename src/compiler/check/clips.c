/* Clips: their parameter, and whether all that they hold and call can be recorded. */
#include "compiler/check/checker.h"

#include "compiler/syntax/hashes.h"
#include "program/rows.h"

/* A walk through one clip, and through each declaration that decides what it does. */
typedef struct clip_walk {
    seq_checker *c;
    uint32_t clip;
    uint32_t symbol;              /* the declaration that the present node lies in */
    SEQ_ARRAY(uint32_t) symbols;  /* those that have been found, in that order */
    SEQ_ARRAY(seq_node_id) nodes; /* the chains that are yet to be visited; it is a stack */
    uint64_t hash;
} clip_walk;

static void check_clip_signature(seq_checker *c, uint32_t clip)
{
    const seq_symbol *symbol = &c->program->symbols.at[clip];
    const seq_entity *entity = &c->facts->entities.at[clip];
    const seq_node *head = &c->nodes[entity->node->routine.signature];
    if (!symbol->count && head->is_reserved)
        seq_complain(c->unit, head->at, "'%s' is a reserved word, and cannot name a value",
                     head->word->text);
    if (symbol->count > 1 || (symbol->count && symbol[1].type && symbol[1].type != SEQ_TYPE_OBJECT))
        seq_complain(c->unit, entity[symbol->count > 1 ? 2 : 1].node->at,
                     "a clip takes one object, as in 'clip %s(self: object)', or no parameter",
                     head->word->text);
}

/* ---- What cannot be recorded ---- */

/* `verb` and `what` end the sentence "a clip cannot ...". */
static void forbid_in_clip(clip_walk *w, seq_extent at, const char *verb, seq_extent what)
{
    seq_checker *c = w->c;
    const seq_symbol *clip = &c->program->symbols.at[w->clip];
    const seq_entity *entity = &c->facts->entities.at[w->symbol];
    /* An initial value has been computed long before, and each fault is told only once. */
    if (entity->node->kind != SEQ_NODE_ROUTINE || entity->is_in_earlier_clip)
        return;
    if (what.end)
        seq_complain(c->unit, at, "a clip cannot %s '%.*s'", verb, SEQ_QUOTE(c->unit, what));
    else
        seq_complain(c->unit, at, "a clip cannot %s", verb);
    if (w->symbol != w->clip)
        seq_explain(c->unit, clip->place, "the clip '%s' uses '%s'",
                    c->facts->entities.at[w->clip].word->text, entity->word->text);
    else
        seq_explain(c->unit, SEQ_NO_INDEX,
                    "a clip is recorded beforehand, so that it can play either way; do this beside "
                    "it, in a sequence");
}

static void forbid_statement(clip_walk *w, const seq_node *node)
{
    seq_extent word = seq_first_word(w->c, node);
    forbid_in_clip(w, word, "hold", word);
}

static void check_clip_callee(clip_walk *w, const seq_node *node)
{
    const seq_node *callee = &w->c->nodes[node->call.callee];
    const seq_fact *fact = seq_fact_for(w->c, callee);
    bool is_allowed = fact->meaning != SEQ_MEANS_METHOD;
    if (fact->meaning == SEQ_MEANS_SYMBOL) {
        uint32_t kind = w->c->program->symbols.at[fact->declaration].kind;
        is_allowed = kind == SEQ_KIND_SEQUENCE || kind == SEQ_KIND_FORMULA;
    } else if (fact->meaning == SEQ_MEANS_BUILTIN) {
        const seq_builtin *row = &seq_builtins[fact->declaration];
        is_allowed = row->form == SEQ_BUILTIN_CURVE ||
                     (row->code != SEQ_OP_NOW && row->code != SEQ_OP_CLOCK &&
                      seq_op_rows[row->code].traits == SEQ_READS);
    }
    if (!is_allowed)
        forbid_in_clip(w, callee->at, "use", seq_word_extent(callee));
}

static void check_clip_target(clip_walk *w, const seq_node *node)
{
    const seq_checker *c = w->c;
    const seq_target *target = &c->facts->targets.at[seq_fact_for(c, node)->declaration];
    const seq_fact *holder = &c->facts->of_nodes.at[target->holder];
    uint32_t property = target->property;
    seq_extent none = {0, 0};
    if (property == SEQ_NO_INDEX && holder->meaning == SEQ_MEANS_LOCAL)
        return;
    if (property == SEQ_NO_INDEX || c->program->symbols.at[property].kind == SEQ_KIND_VAR ||
        seq_symbol_is_progress(c->program, property))
        forbid_in_clip(w, node->at, "move a progress or a top-level 'var'", none);
    else if (!seq_type_in(c->program->symbols.at[property].type, SEQ_A_QUANTITY))
        forbid_in_clip(w, node->at, "assign a property that holds no numbers", none);
    else if (target->goal != SEQ_GOAL_VALUE)
        forbid_in_clip(w, node->at, "follow or face an object; give a point instead", none);
}

static void check_clip_command(clip_walk *w, const seq_node *node)
{
    if (node->form != SEQ_COMMAND_DELAY && node->form != SEQ_COMMAND_AT &&
        node->form != SEQ_COMMAND_BLOCK)
        forbid_statement(w, node);
    else if (w->c->facts->of_nodes.at[node->command.subject].type == SEQ_TYPE_CHANNEL)
        forbid_in_clip(w, node->at, "wait for a channel", (seq_extent){0, 0});
}

static void check_clip_node(clip_walk *w, const seq_node *node)
{
    switch (node->kind) {
    case SEQ_NODE_APPLY:
    case SEQ_NODE_CALL:
        check_clip_callee(w, node);
        break;
    case SEQ_NODE_ASSIGN:
    case SEQ_NODE_ACTION:
        check_clip_target(w, node);
        break;
    case SEQ_NODE_COMMAND:
        check_clip_command(w, node);
        break;
    case SEQ_NODE_PARALLEL:
        if (node->is_race)
            forbid_statement(w, node);
        break;
    case SEQ_NODE_BLOCK:
    case SEQ_NODE_BARE:
    case SEQ_NODE_LET:
    case SEQ_NODE_VAR:
    case SEQ_NODE_IF:
    case SEQ_NODE_REPEAT:
    case SEQ_NODE_FOR:
    case SEQ_NODE_ASYNC:
    case SEQ_NODE_INNER:
    case SEQ_NODE_ROUTINE:
        break;
    default:
        if (node->kind > SEQ_NODE_BLOCK)
            forbid_statement(w, node);
    }
}

/* ---- Walking ---- */

static void walk_reach(clip_walk *w, uint32_t symbol)
{
    seq_entity *entity = &w->c->facts->entities.at[symbol];
    uint32_t kind = w->c->program->symbols.at[symbol].kind;
    bool decides = kind == SEQ_KIND_SEQUENCE || kind == SEQ_KIND_FORMULA || kind == SEQ_KIND_LET ||
                   symbol == w->clip;
    if (!decides || entity->latest_clip == w->clip)
        return;
    entity->is_in_earlier_clip = entity->latest_clip != 0;
    entity->latest_clip = w->clip;
    seq_unit_push(w->c->unit, w->symbols, symbol);
}

/* Which chains go on, and which parts there are, tell the tree's form from the order of its nodes.
 */
static void walk_hash(clip_walk *w, const seq_node *node, const seq_children *children)
{
    uint64_t form = !node->next;
    for (size_t i = 0; i < SEQ_COUNT(children->chains); i++)
        form = form << 1 | !children->chains[i];
    w->hash = seq_hash_mix(w->hash, seq_node_shape(node) | form << 16);
    w->hash = seq_hash_mix(w->hash, seq_node_literal(node));
}

static void walk_node(clip_walk *w, const seq_node *node)
{
    const seq_fact *fact = seq_fact_for(w->c, node);
    seq_children children = seq_node_children(node);
    check_clip_node(w, node);
    walk_hash(w, node, &children);
    if (node->kind == SEQ_NODE_NAME && fact->meaning == SEQ_MEANS_SYMBOL)
        walk_reach(w, fact->declaration);
    for (size_t i = SEQ_COUNT(children.chains); i--;)
        if (children.chains[i])
            seq_unit_push(w->c->unit, w->nodes, children.chains[i]);
}

static void walk_declaration(clip_walk *w, uint32_t symbol)
{
    /* Its `next` leads to another declaration. */
    const seq_node *declaration = w->c->facts->entities.at[symbol].node;
    seq_children parts = seq_node_children(declaration);
    w->symbol = symbol;
    for (size_t i = SEQ_COUNT(parts.chains); i--;)
        if (parts.chains[i])
            seq_unit_push(w->c->unit, w->nodes, parts.chains[i]);
    while (w->nodes.count && !w->c->unit->halted) {
        const seq_node *node = &w->c->nodes[w->nodes.at[--w->nodes.count]];
        if (node->next)
            seq_unit_push(w->c->unit, w->nodes, node->next);
        walk_node(w, node);
    }
}

void seq_check_clips(seq_checker *c)
{
    clip_walk walk = {.c = c};
    /* After another error, the facts may be incomplete. */
    bool has_facts = !c->unit->errors;
    for (uint32_t clip = 0; clip < c->program->symbols.count && !c->unit->halted; clip++) {
        if (c->program->symbols.at[clip].kind != SEQ_KIND_CLIP)
            continue;
        check_clip_signature(c, clip);
        walk.clip = clip;
        walk.hash = 0;
        walk.symbols.count = 0;
        walk_reach(&walk, clip);
        for (uint32_t i = 0; has_facts && i < walk.symbols.count; i++)
            walk_declaration(&walk, walk.symbols.at[i]);
        seq_slot version = {.bits = walk.hash | 1};
        c->program->symbols.at[clip].value =
            seq_operand_make(SEQ_SPACE_CONSTANT, seq_unit_constants(c->unit, &version.number, 1));
    }
    seq_array_free(&c->unit->memory, walk.symbols);
    seq_array_free(&c->unit->memory, walk.nodes);
}
