/* Declaring locals, and assigning variables and properties. */
#include "compiler/check/warnings.h"

void seq_check_local(seq_checker *c, const seq_node *node)
{
    bool is_var = node->kind == SEQ_NODE_VAR;
    seq_typed typed = seq_check_value(c, &c->nodes[node->binding.value]);
    typed = seq_require_stated_type(c, node, typed);
    seq_scope_declare(c, &c->nodes[node->binding.name], is_var ? SEQ_LOCAL_VAR : SEQ_LOCAL_LET,
                      typed);
}

seq_target seq_target_of(const seq_checker *c, const seq_node *node)
{
    seq_target target = {.property = SEQ_NO_INDEX};
    if (node->kind == SEQ_NODE_MEMBER && seq_fact_for(c, node)->meaning == SEQ_MEANS_PART) {
        target.part = (uint8_t)seq_fact_for(c, node)->declaration;
        node = &c->nodes[node->owner];
    }
    if (node->kind == SEQ_NODE_MEMBER && seq_fact_for(c, node)->meaning == SEQ_MEANS_SYMBOL) {
        target.property = seq_fact_for(c, node)->declaration;
        node = &c->nodes[node->owner];
    }
    target.holder = (seq_node_id)(node - c->nodes);
    return target;
}

void seq_declare_index(seq_checker *c, const seq_node *statement, seq_target *target)
{
    if (target->property != SEQ_NO_INDEX &&
        seq_type_in(c->facts->of_nodes.at[target->holder].type, SEQ_MANY_OBJECTS))
        target->index = seq_scope_bind(c, seq_unit_name(c->unit, "index"), statement->at.start,
                                       SEQ_LOCAL_COUNTER, seq_typed_as(SEQ_TYPE_NUMBER));
}

void seq_note_target(seq_checker *c, const seq_node *statement, seq_target target)
{
    if (seq_unit_push(c->unit, c->facts->targets, target))
        seq_note_meaning(c, statement, SEQ_MEANS_TARGET, c->facts->targets.count - 1);
}

void seq_complain_of_rotation_part(seq_checker *c, const seq_node *member)
{
    seq_complain(c->unit, member->at, "the parts of a rotation cannot be set one by one");
    seq_explain(c->unit, SEQ_NO_INDEX, "set it whole, or turn it, as in 'rotate o by (0, 90, 0)'");
}

/* Checks the right side against what is assigned, which has `type` and plainly takes `types`. */
static void check_assigned(seq_checker *c, const seq_node *node, seq_type type, uint32_t types)
{
    const seq_node *value = &c->nodes[node->assign.value];
    seq_typed typed = seq_check_value(c, value);
    if (node->form == SEQ_OPERATOR_ADD && type == SEQ_TYPE_STRING)
        return;
    if (seq_type_is_list(type) && node->form <= SEQ_OPERATOR_ADD) {
        if (!seq_convert(c, value, typed, type).type && typed.type == seq_member_type(type))
            seq_explain(c->unit, SEQ_NO_INDEX, "to make a list of one member, write '[%.*s]'",
                        SEQ_QUOTE(c->unit, value->at));
        return;
    }
    if (node->form && type && !seq_type_in(type, SEQ_A_NUMBER | SEQ_A_VECTOR)) {
        seq_complain(c->unit, node->at, "'%s=' does not work on %s", seq_operator_sign(node->form),
                     seq_type_phrase(type));
        return;
    }
    if (node->form == SEQ_OPERATOR_MULTIPLY && type)
        types |= SEQ_A_NUMBER;
    seq_require(c, value, typed, node->form == SEQ_OPERATOR_DIVIDE ? SEQ_A_NUMBER : types);
}

static void check_property_assignment(seq_checker *c, const seq_node *node, seq_target target,
                                      seq_type type)
{
    const seq_node *value = &c->nodes[node->assign.value];
    if (target.property == SEQ_ROTATION && target.part) {
        seq_complain_of_rotation_part(c, &c->nodes[node->assign.target]);
    } else if (value->kind == SEQ_NODE_CALL) {
        seq_complain(c->unit, value->at,
                     "only a variable can take the result of a 'call'; keep it in a 'let' first");
    } else {
        check_assigned(c, node, type, seq_property_types(c, target.property, target.part));
        if (!node->form)
            seq_warn_of_clamping(c, target.property, value);
    }
}

/* NULL if the local can be assigned here, and otherwise what it is. */
static const char *why_local_is_fixed(const seq_checker *c, const seq_local *local)
{
    static const char *const roles[] = {
        [SEQ_LOCAL_LET] = "a 'let'; declare it with 'var'",
        [SEQ_LOCAL_VAR] = "only a copy in this task; a top-level 'var' is shared by all",
        [SEQ_LOCAL_PARAMETER] = "a parameter; copy it into a 'var'",
        [SEQ_LOCAL_COUNTER] = "a loop's variable; copy it into a 'var'",
        [SEQ_LOCAL_HEARD] = "an event's value; copy it into a 'var'"};
    bool is_own = local->is_shared ? !c->context.is_in_job : local->frame == c->context.frame;
    if (local->role == SEQ_LOCAL_VAR && is_own)
        return NULL;
    return local->place == SEQ_NO_INDEX ? "built in" : roles[local->role];
}

static bool require_variable(seq_checker *c, const seq_node *name)
{
    const seq_fact *fact = seq_fact_for(c, name);
    const char *role = "an easing";
    seq_offset place = SEQ_NO_INDEX;
    if (name->kind != SEQ_NODE_NAME) {
        bool is_in_list = name->kind == SEQ_NODE_INDEX &&
                          seq_type_is_list(c->facts->of_nodes.at[name->index.whole].type);
        seq_complain(c->unit, name->at, "%s",
                     is_in_list ? "a list never changes; assign a whole new one to a 'var'"
                                : "only a 'var' or a property can be assigned");
        return false;
    }
    if (fact->meaning == SEQ_MEANS_LOCAL) {
        place = c->facts->locals.at[fact->declaration].place;
        role = why_local_is_fixed(c, &c->facts->locals.at[fact->declaration]);
    } else if (fact->meaning == SEQ_MEANS_SYMBOL) {
        const seq_symbol *symbol = &c->program->symbols.at[fact->declaration];
        place = symbol->place;
        role = symbol->kind == SEQ_KIND_VAR   ? NULL
               : symbol->kind == SEQ_KIND_LET ? "a 'let'; declare it with 'var'"
                                              : seq_kind_phrase(symbol->kind);
    }
    if (role)
        seq_complain(c->unit, name->at, "cannot assign '%s': it is %s", name->word->text, role);
    if (role && place != SEQ_NO_INDEX)
        seq_explain(c->unit, place, "it is declared here");
    return !role;
}

void seq_check_assignment(seq_checker *c, const seq_node *node)
{
    const seq_node *left = &c->nodes[node->assign.target];
    seq_type type = seq_check_changed(c, left).type;
    seq_target target = seq_target_of(c, left);
    uint32_t scope = seq_scope_open(c);
    seq_declare_index(c, node, &target);
    seq_note_target(c, node, target);
    if (type && target.property != SEQ_NO_INDEX) {
        check_property_assignment(c, node, target, type);
    } else {
        if (type && !require_variable(c, &c->nodes[target.holder]))
            type = SEQ_TYPE_NONE;
        check_assigned(c, node, type, type == SEQ_TYPE_VEC3 ? SEQ_A_VECTOR : 1U << type);
    }
    seq_scope_close(c, scope, node->at.end);
}
