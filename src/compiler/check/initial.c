/* Initial values, sizes, and the types and defaults of parameters. */
#include "compiler/check/warnings.h"

#include <math.h>

enum { MOST_ARRAY_MEMBERS = 1 << 24 };

static void check_top_level_value(seq_checker *c, uint32_t index, const seq_node *node)
{
    c->uses = node->kind == SEQ_NODE_VAR ? SEQ_USES_STATE : 0;
    seq_typed typed = seq_check_expression(c, &c->nodes[node->binding.value]);
    seq_symbol *symbol = &c->program->symbols.at[index];
    seq_entity *entity = &c->facts->entities.at[index];
    typed = seq_require_stated_type(c, node, typed);
    symbol->type = typed.type;
    symbol->value = seq_add_global(c, typed.type);
    entity->typed = typed;
    if (!typed.is_known)
        entity->uses = c->uses & SEQ_USES_STATE ? SEQ_USES_STATE : SEQ_USES_VM;
}

static void check_size(seq_checker *c, uint32_t symbol, const seq_node *node)
{
    double size = seq_check_constant(c, node, true, "a size").value.slots[0].number;
    if (size >= 0 && size <= MOST_ARRAY_MEMBERS && size == floor(size))
        c->program->symbols.at[symbol].count = (uint32_t)size;
    else
        seq_complain(c->unit, node->at, "a size must be a whole number from 0 to the limit of %d",
                     MOST_ARRAY_MEMBERS);
}

static void check_setting(seq_checker *c, uint32_t symbol, const seq_node *setting)
{
    uint32_t property = seq_find_property(c, setting);
    if (setting->word->set_by == symbol)
        seq_complain(c->unit, setting->at, "'%s' is set twice", setting->word->text);
    setting->word->set_by = symbol;
    if (property == SEQ_NO_INDEX) {
        seq_check_expression(c, &c->nodes[setting->value]);
        return;
    }
    if (seq_symbol_is_progress(c->program, property))
        seq_complain(c->unit, setting->at,
                     "the progress of a clip starts at 0, and takes no initial value");
    seq_check_as(c, setting->value, seq_property_types(c, property, 0));
    seq_warn_of_clamping(c, property, &c->nodes[setting->value]);
}

/* An object or a channel, or an array of them. */
static void check_instances(seq_checker *c, uint32_t symbol, const seq_node *node)
{
    uint32_t scope = seq_scope_open(c);
    if (node->object.size)
        check_size(c, symbol, &c->nodes[node->object.size]);
    if (node->object.size && node->object.settings)
        c->facts->entities.at[symbol].first_local =
            seq_scope_bind(c, seq_unit_name(c->unit, "index"), node->at.start, SEQ_LOCAL_COUNTER,
                           seq_typed_as(SEQ_TYPE_NUMBER));
    SEQ_EACH_NODE (c->nodes, setting, node->object.settings)
        check_setting(c, symbol, setting);
    seq_scope_close(c, scope, node->at.end);
}

void seq_check_initial(seq_checker *c, uint32_t symbol)
{
    const seq_node *node = c->facts->entities.at[symbol].node;
    if (node->kind == SEQ_NODE_LET || node->kind == SEQ_NODE_VAR) {
        check_top_level_value(c, symbol, node);
    } else if (node->kind == SEQ_NODE_PROPERTY) {
        seq_type type = seq_check_as(c, node->binding.value, SEQ_A_PROPERTY_VALUE).type;
        c->program->symbols.at[symbol].type = type;
    } else if (node->kind == SEQ_NODE_GROUP) {
        for (seq_node_id id = node->binding.value; id; id = c->nodes[id].next)
            seq_check_as(c, id, SEQ_AN_OBJECT);
    } else {
        check_instances(c, symbol, node);
    }
}

/* Gives the parameter's type. A default that is not known gets a global. */
static seq_type check_default(seq_checker *c, uint32_t parameter, seq_type type)
{
    seq_entity *entity = &c->facts->entities.at[parameter];
    const seq_node *value = &c->nodes[entity->node->parameter.fallback];
    bool has_type = entity->node->parameter.type;
    seq_typed typed = seq_check_constant(c, value, false, "a parameter's default");
    entity->typed =
        has_type ? seq_convert(c, value, typed, type) : seq_require_own_type(c, value, typed);
    if (!entity->typed.is_known) {
        c->program->symbols.at[parameter].value = seq_add_global(c, entity->typed.type);
        entity->uses = SEQ_USES_VM;
    }
    return has_type ? type : entity->typed.type;
}

static void check_parameter(seq_checker *c, uint32_t routine, uint32_t parameter)
{
    const seq_entity *entity = &c->facts->entities.at[parameter];
    const seq_node *node = entity->node;
    seq_type type =
        node->parameter.type ? seq_type_named(c, &c->nodes[node->parameter.type]) : SEQ_TYPE_NONE;
    if (node->parameter.fallback)
        type = check_default(c, parameter, type);
    else if (!node->parameter.type)
        seq_complain(c->unit, node->at,
                     "a parameter needs a type or a default, as in '%s: number' or '%s = 1'",
                     node->word->text, node->word->text);
    else if (parameter > routine + 1 && entity[-1].node->parameter.fallback)
        seq_complain(c->unit, node->at, "'%s' needs a default too, since those come last",
                     node->word->text);
    c->program->symbols.at[parameter].type = type;
    c->program->symbols.at[routine].param_slots += seq_type_slots(type);
}

void seq_check_signature(seq_checker *c, uint32_t symbol)
{
    const seq_node *node = c->facts->entities.at[symbol].node;
    const seq_node *head = &c->nodes[node->routine.signature];
    const seq_node *modifier = &c->nodes[node->routine.modifier];
    const seq_node *result = &c->nodes[head->signature.result];
    bool is_extern = node->form == SEQ_KIND_FUNCTION || node->form == SEQ_KIND_ACTION;
    for (uint32_t i = 1; i <= c->program->symbols.at[symbol].count; i++)
        check_parameter(c, symbol, symbol + i);
    if (modifier->kind && strcmp(modifier->word->text, "action") != 0)
        seq_complain(c->unit, modifier->at,
                     "expected 'extern NAME(...)' or 'extern action NAME(...)'; a result follows "
                     "as '-> number'");
    if (!result->kind) {
        if (is_extern && node->routine.body)
            seq_complain(c->unit, c->nodes[node->routine.body].at,
                         "a stand-in needs a result, such as '-> number' before the '='");
    } else if (!is_extern) {
        seq_complain(c->unit, result->at, "only an extern can have a result");
    } else {
        c->program->symbols.at[symbol].type = seq_type_named(c, result);
        if (head->is_reserved)
            seq_complain(c->unit, head->at,
                         "'%s' is a reserved word, and cannot name an extern with a result",
                         head->word->text);
    }
}
