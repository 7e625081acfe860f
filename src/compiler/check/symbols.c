/* Entering the built-in names and the top-level declarations into the symbols. */
#include "compiler/check/checker.h"

#include "compiler/syntax/vocabulary.h"
#include "program/verify.h"

uint32_t seq_add_symbol(seq_checker *c, seq_kind kind, seq_word *word, const seq_node *node,
                        seq_offset place)
{
    if (!word || c->unit->halted)
        return SEQ_NO_INDEX;
    seq_symbol symbol = {.kind = kind,
                         .name = seq_unit_string(c->unit, word),
                         .place = place,
                         .value = SEQ_NO_OPERAND,
                         .owner = SEQ_NO_INDEX,
                         .body = SEQ_NO_INDEX};
    seq_entity entity = {.typed = SEQ_UNTYPED,
                         .node = node,
                         .word = word,
                         .is_ready = !node,
                         .endless_async = SEQ_NO_INDEX,
                         .awaited_at = SEQ_NO_INDEX};
    if (!seq_unit_push(c->unit, c->facts->entities, entity) ||
        !seq_unit_record(c->unit, symbols, symbol))
        return SEQ_NO_INDEX;
    return c->program->symbols.count - 1;
}

seq_operand seq_add_global(seq_checker *c, seq_type type)
{
    seq_operand global = seq_operand_make(SEQ_SPACE_GLOBAL, c->program->global_slots);
    c->program->global_slots += seq_type_slots(type);
    return global;
}

/* For an object, group or channel, which the VM makes. */
static void give_handle(seq_checker *c, uint32_t index, seq_type type)
{
    seq_symbol *symbol = &c->program->symbols.at[index];
    seq_entity *entity = &c->facts->entities.at[index];
    symbol->type = type;
    symbol->value = seq_add_global(c, type);
    entity->typed = seq_known_bits(type, SEQ_IN_GLOBAL | seq_operand_slot(symbol->value));
    if (type == SEQ_TYPE_GROUP) {
        entity->typed = seq_typed_as(type);
        entity->uses = SEQ_USES_STATE;
    }
}

static void register_builtin(seq_checker *c, const char *name, seq_kind kind, seq_type type)
{
    seq_word *word = seq_unit_name(c->unit, name);
    uint32_t symbol = seq_add_symbol(c, kind, word, NULL, SEQ_NO_INDEX);
    if (symbol == SEQ_NO_INDEX)
        return;
    c->program->symbols.at[symbol].type = type;
    word->symbol[kind == SEQ_KIND_PROPERTY ? SEQ_PROPERTIES : SEQ_VALUES] = symbol;
    if (kind == SEQ_KIND_CHANNEL)
        give_handle(c, symbol, type);
}

static void register_builtins(seq_checker *c)
{
    for (size_t i = 0; i < SEQ_COUNT(seq_built_ins); i++)
        register_builtin(c, seq_built_ins[i].name, seq_built_ins[i].kind, seq_built_ins[i].type);
    /* `nobody` has no symbol: it is a local of a block around the whole program. */
    seq_scope_bind(c, seq_unit_name(c->unit, "nobody"), SEQ_NO_INDEX, SEQ_LOCAL_LET,
                   seq_known_bits(SEQ_TYPE_OBJECT, 0));
}

static uint32_t register_owned(seq_checker *c, uint32_t owner, seq_kind kind, const seq_node *name,
                               const seq_node *node)
{
    uint32_t symbol = seq_add_symbol(c, kind, name->word, node, name->at.start);
    if (symbol == SEQ_NO_INDEX)
        return symbol;
    seq_symbol *symbols = c->program->symbols.at;
    seq_note_meaning(c, name, SEQ_MEANS_SYMBOL, symbol);
    symbols[symbol].owner = owner;
    symbols[owner].count += kind == SEQ_KIND_PARAMETER;
    symbols[owner].state_count += kind == SEQ_KIND_STATE;
    return symbol;
}

static void register_state(seq_checker *c, uint32_t machine, const seq_node *node)
{
    const seq_node *name = &c->nodes[node->state.name];
    seq_word *key = seq_state_word(c, machine, name->word);
    if (!key)
        return;
    if (key->symbol[SEQ_VALUES] != SEQ_NO_INDEX)
        seq_complain_of_twin(c, name, c->program->symbols.at[key->symbol[SEQ_VALUES]].place);
    else
        key->symbol[SEQ_VALUES] = register_owned(c, machine, SEQ_KIND_STATE, name, node);
}

static void register_routine_parts(seq_checker *c, uint32_t symbol, const seq_node *node)
{
    SEQ_EACH_NODE (c->nodes, parameter, c->nodes[node->routine.signature].signature.parameters) {
        if (c->program->symbols.at[symbol].count == SEQ_MAX_PARAMETERS) {
            seq_complain(c->unit, parameter->at, "a declaration has at most %d parameters",
                         SEQ_MAX_PARAMETERS);
            c->unit->halted = true;
            return;
        }
        register_owned(c, symbol, SEQ_KIND_PARAMETER, parameter, parameter);
    }
    if (node->form != SEQ_KIND_BRAIN && node->form != SEQ_KIND_POOL)
        return;
    SEQ_EACH_NODE (c->nodes, item, c->nodes[node->routine.body].block.statements)
        if (item->kind == SEQ_NODE_STATE)
            register_state(c, symbol, item);
}

/* Adds the two symbols of a clip. Its name stands for the first, its progress. */
static void register_clip(seq_checker *c, const seq_node *node, const seq_node *name,
                          uint32_t progress)
{
    seq_symbol *symbol = &c->program->symbols.at[progress];
    seq_entity *entity = &c->facts->entities.at[progress];
    symbol->type = SEQ_TYPE_NUMBER;
    if (symbol->kind == SEQ_KIND_VAR) {
        symbol->count = 1;
        symbol->value = seq_add_global(c, SEQ_TYPE_NUMBER);
        entity->typed = seq_typed_as(SEQ_TYPE_NUMBER);
        entity->uses = SEQ_USES_STATE;
    }
    uint32_t clip = seq_add_symbol(c, SEQ_KIND_CLIP, name->word, node, name->at.start);
    if (clip != SEQ_NO_INDEX)
        register_routine_parts(c, clip, node);
}

static void register_declaration(seq_checker *c, const seq_node *node, seq_kind kind,
                                 seq_word_space space)
{
    const seq_node *name = &c->nodes[seq_declared_name(node)];
    uint32_t twin = name->word->symbol[space];
    /* Of the built-in properties, only `parent` can be hidden. */
    twin = twin == SEQ_PARENT_SYMBOL ? SEQ_NO_INDEX : twin;
    if (twin != SEQ_NO_INDEX || (space == SEQ_VALUES && name->word->local != SEQ_NO_INDEX)) {
        seq_complain_of_twin(c, name,
                             twin == SEQ_NO_INDEX ? twin : c->program->symbols.at[twin].place);
        return;
    }
    bool is_clip = node->kind == SEQ_NODE_ROUTINE && node->form == SEQ_KIND_CLIP;
    uint32_t symbol = seq_add_symbol(c, kind, name->word, is_clip ? NULL : node, name->at.start);
    name->word->symbol[space] = symbol;
    if (symbol == SEQ_NO_INDEX)
        return;
    seq_note_meaning(c, name, SEQ_MEANS_SYMBOL, symbol);
    if (is_clip)
        register_clip(c, node, name, symbol);
    else if (node->kind == SEQ_NODE_ROUTINE)
        register_routine_parts(c, symbol, node);
    else if (kind == SEQ_KIND_OBJECT && !node->object.size)
        give_handle(c, symbol, SEQ_TYPE_OBJECT);
    else if (kind == SEQ_KIND_CHANNEL && !node->object.size)
        give_handle(c, symbol, SEQ_TYPE_CHANNEL);
    else if (kind >= SEQ_KIND_OBJECT)
        give_handle(c, symbol, SEQ_TYPE_GROUP);
}

static void complain_of_outsider(seq_checker *c, const seq_node *node)
{
    const seq_node *bare = &c->nodes[node->kind == SEQ_NODE_BARE ? node->operand : 0];
    if (bare->kind == SEQ_NODE_NAME &&
        seq_complain_if_misspelt(c->unit, bare->at, bare->word->text))
        return;
    if (node->kind == SEQ_NODE_INNER) {
        seq_complain(c->unit, seq_first_word(c, node),
                     "a sequence at the top level needs a name, as in 'sequence main { ... }'");
    } else if (node->kind == SEQ_NODE_STATE || node->kind == SEQ_NODE_HANDLER) {
        seq_check_statement(c, node);
    } else {
        seq_complain(c->unit, seq_first_word(c, node),
                     "expected a declaration; a statement stands inside 'sequence main { ... }'");
        if (node->kind == SEQ_NODE_ASSIGN && c->nodes[node->assign.target].kind == SEQ_NODE_NAME) {
            seq_explain(c->unit, SEQ_NO_INDEX, "to declare a value, start with 'let' or 'var'");
            c->nodes[node->assign.target].word->excused = true;
        }
    }
}

/* A clip that takes an object declares one too. */
static bool declares_property(const seq_checker *c, const seq_node *node)
{
    return node->kind == SEQ_NODE_PROPERTY ||
           (node->kind == SEQ_NODE_ROUTINE && node->form == SEQ_KIND_CLIP &&
            c->nodes[node->routine.signature].signature.parameters);
}

/* False if the node declares nothing. */
static bool register_node(seq_checker *c, const seq_node *node)
{
    if (declares_property(c, node))
        register_declaration(c, node, SEQ_KIND_PROPERTY, SEQ_PROPERTIES);
    else if (node->kind == SEQ_NODE_ROUTINE && node->form == SEQ_KIND_CLIP)
        register_declaration(c, node, SEQ_KIND_VAR, SEQ_VALUES);
    else if (node->kind == SEQ_NODE_ROUTINE)
        register_declaration(c, node, node->form,
                             node->form == SEQ_KIND_EVENT ? SEQ_EVENTS : SEQ_CALLABLES);
    else if (node->kind == SEQ_NODE_LET || node->kind == SEQ_NODE_VAR)
        register_declaration(c, node, node->kind == SEQ_NODE_LET ? SEQ_KIND_LET : SEQ_KIND_VAR,
                             SEQ_VALUES);
    else if (node->kind == SEQ_NODE_OBJECT)
        register_declaration(c, node, SEQ_KIND_OBJECT, SEQ_VALUES);
    else if (node->kind == SEQ_NODE_GROUP)
        register_declaration(c, node, SEQ_KIND_GROUP, SEQ_VALUES);
    else if (node->kind == SEQ_NODE_CHANNEL)
        register_declaration(c, node, SEQ_KIND_CHANNEL, SEQ_VALUES);
    else
        return false;
    return true;
}

void seq_register_declarations(seq_checker *c)
{
    uint32_t properties = SEQ_PROPERTY_COUNT;
    bool follows_outsider = false;
    register_builtins(c);
    for (uint32_t i = 0; i < c->unit->declarations.count && !c->unit->halted; i++) {
        const seq_node *node = &c->nodes[c->unit->declarations.at[i]];
        bool declares = register_node(c, node);
        if (!declares && !follows_outsider && node->kind != SEQ_NODE_BROKEN)
            complain_of_outsider(c, node);
        follows_outsider = !declares && (follows_outsider || node->kind != SEQ_NODE_BROKEN);
        if (declares_property(c, node) && ++properties == SEQ_MAX_PROPERTIES + 1)
            seq_complain(c->unit, c->nodes[seq_declared_name(node)].at,
                         "a program has at most %d properties", SEQ_MAX_PROPERTIES);
    }
}
