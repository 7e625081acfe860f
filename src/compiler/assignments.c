/* Declaring locals, and assigning variables and properties. */
#include "compiler/statements.h"

void seq_compile_local(seq_coder *c, const seq_node *node)
{
    uint32_t mark = c->site.top;
    bool is_var = node->kind == SEQ_NODE_VAR;
    seq_term term = seq_compile_value(c, &c->nodes[node->b]);
    c->site.top = mark;
    /* A `let` of what never changes is only another name for it. */
    if (is_var || term.form > SEQ_FIXED) {
        term = seq_code_temporary(c, term, mark, node->at.start);
        term.form = is_var ? SEQ_VARIABLE : SEQ_FIXED;
    }
    seq_scope_declare(c, &c->nodes[node->a], is_var ? SEQ_LOCAL_VAR : SEQ_LOCAL_LET, term);
}

static seq_target part_target(seq_coder *c, const seq_node *member, seq_target whole, bool may_turn)
{
    if (whole.property == SEQ_NO_INDEX)
        return whole;
    whole.part = seq_find_part(c, member, c->program->symbols.at[whole.property].type);
    if (whole.part && whole.property == SEQ_ROTATION && !may_turn) {
        seq_complain(c->unit, member->at, "the parts of a rotation cannot be set one by one");
        seq_explain(c->unit, SEQ_NO_INDEX,
                    "set it whole, or turn it, as in 'rotate o by (0, 90, 0)'");
        whole.part = 0;
    }
    return whole.part ? whole : (seq_target){SEQ_NO_TERM, SEQ_NO_INDEX, 0};
}

static seq_target whole_target(seq_coder *c, const seq_node *member, seq_term object)
{
    seq_target target = {object, SEQ_NO_INDEX, 0};
    if (object.type == SEQ_TYPE_OBJECT) {
        target.property = seq_find_property(c, member);
        if (target.property == SEQ_NO_INDEX)
            target.object = SEQ_NO_TERM;
    } else if (!seq_find_part(c, member, object.type)) {
        target.object = SEQ_NO_TERM;
    }
    return target;
}

seq_target seq_compile_target(seq_coder *c, const seq_node *member, bool may_turn)
{
    const seq_node *inner = &c->nodes[member->a];
    uint32_t property =
        inner->kind == SEQ_NODE_MEMBER ? inner->word->symbol[SEQ_PROPERTIES] : SEQ_NO_INDEX;
    if (property == SEQ_NO_INDEX || c->program->symbols.at[property].type == SEQ_TYPE_OBJECT)
        return whole_target(c, member, seq_compile_term(c, inner));
    return part_target(c, member, whole_target(c, inner, seq_compile_term(c, &c->nodes[inner->a])),
                       may_turn);
}

/* What the right side of an assignment may be, where a plain one takes `types`. */
static seq_term assigned_term(seq_coder *c, const seq_node *node, seq_type type, uint32_t types)
{
    const seq_node *value = &c->nodes[node->b];
    seq_term term = seq_compile_value(c, value);
    if (node->form && type && !seq_type_in(type, SEQ_A_NUMBER | SEQ_A_VECTOR)) {
        seq_complain(c->unit, node->at, "'%c=' does not work on %s", " +-*/"[node->form],
                     seq_type_phrase(type));
        return SEQ_NO_TERM;
    }
    if (node->form == SEQ_OPERATOR_MULTIPLY && type)
        types |= SEQ_A_NUMBER;
    return seq_require(c, value, term, node->form == SEQ_OPERATOR_DIVIDE ? SEQ_A_NUMBER : types);
}

static bool is_nudge(const seq_coder *c, uint32_t property, seq_operator form)
{
    if (property == SEQ_SCALE)
        return form == SEQ_OPERATOR_MULTIPLY || form == SEQ_OPERATOR_DIVIDE;
    return (form == SEQ_OPERATOR_ADD || form == SEQ_OPERATOR_SUBTRACT) && property != SEQ_OPACITY &&
           c->program->symbols.at[property].type != SEQ_TYPE_COLOR;
}

static seq_term nudge_amount(seq_coder *c, const seq_node *node, seq_term value, uint32_t mark)
{
    if (node->form == SEQ_OPERATOR_SUBTRACT)
        return seq_code_negation(c, value, mark, node->at.start);
    if (node->form == SEQ_OPERATOR_DIVIDE)
        return seq_code_operator(c, node, seq_known_number(1), value, mark);
    return value;
}

/* The property's present value, combined with `value`. */
static seq_term updated_property(seq_coder *c, const seq_node *node, const seq_target *target,
                                 seq_term value, uint32_t mark)
{
    seq_offset place = node->at.start;
    if (target->property == SEQ_SCALE && !target->part && value.type == SEQ_TYPE_NUMBER) {
        seq_term parts[3] = {value, value, value};
        value = seq_code_compute(c, SEQ_INSTRUCTION(VECTOR, place, .a = 0), SEQ_TYPE_VEC3, mark,
                                 parts, 3);
    }
    uint32_t above = c->site.top;
    seq_term old = seq_code_get(c, target->property, target->object, above, place);
    if (target->part)
        old = seq_code_part(c, old, target->part, above, place);
    seq_term result = seq_code_operator(c, node, old, value, mark);
    if (value.type == SEQ_TYPE_VEC2)
        result.type = SEQ_TYPE_VEC2;
    return result;
}

static void assign_property(seq_coder *c, const seq_node *node, const seq_target *target)
{
    seq_type type = target->part ? SEQ_TYPE_NUMBER : c->program->symbols.at[target->property].type;
    if (c->nodes[node->b].kind == SEQ_NODE_CALL) {
        seq_complain(c->unit, c->nodes[node->b].at,
                     "only a variable can take the result of a 'call'; keep it in a 'let' first");
        return;
    }
    uint32_t guard = seq_code_guard(c, &target->object, false, node->at.start), mark = c->site.top;
    seq_term value =
        assigned_term(c, node, type, seq_property_types(c, target->property, target->part));
    bool nudges = is_nudge(c, target->property, node->form);
    if (nudges)
        value = nudge_amount(c, node, value, mark);
    else if (node->form)
        value = updated_property(c, node, target, value, mark);
    seq_instruction instruction = {.op = nudges ? SEQ_OP_NUDGE : SEQ_OP_SET,
                                   .type = value.type,
                                   .mode = target->part,
                                   .a = seq_code_operand(c, &value),
                                   .b = target->property,
                                   .place = node->at.start};
    instruction.c = seq_code_operand(c, &target->object);
    seq_code_guarded(c, guard, instruction);
}

SEQ_COLD static void complain_of_fixed_name(seq_coder *c, const seq_node *name)
{
    static const char *const roles[] = {
        [SEQ_LOCAL_LET] = "a 'let'; declare it with 'var'",
        [SEQ_LOCAL_PARAMETER] = "a parameter; copy it into a 'var'",
        [SEQ_LOCAL_COUNTER] = "a loop's variable; copy it into a 'var'",
        [SEQ_LOCAL_HEARD] = "an event's value; copy it into a 'var'",
        [SEQ_LOCAL_COPY] = "only a copy in this task; a top-level 'var' is shared by all"};
    const seq_word *word = name->word;
    const char *role = roles[SEQ_LOCAL_LET];
    seq_offset place = SEQ_NO_INDEX;
    if (word->local != SEQ_NO_INDEX) {
        place = c->locals.at[word->local].place;
        role = place == SEQ_NO_INDEX ? "built in" : roles[c->locals.at[word->local].role];
    } else if (word->symbol[SEQ_VALUES] != SEQ_NO_INDEX) {
        const seq_symbol *symbol = &c->program->symbols.at[word->symbol[SEQ_VALUES]];
        role = symbol->kind == SEQ_KIND_LET ? role : seq_kind_phrase(symbol->kind);
        place = symbol->place;
    } else {
        role = "an easing";
    }
    seq_complain(c->unit, name->at, "cannot assign '%s': it is %s", word->text, role);
    if (place != SEQ_NO_INDEX)
        seq_explain(c->unit, place, "it is declared here");
}

/* The variable that the node names, or none. */
static seq_term variable_named(seq_coder *c, const seq_node *node)
{
    seq_node name = *node;
    name.precedes_extern = false;
    seq_term term = seq_compile_term(c, node->kind == SEQ_NODE_NAME ? &name : node);
    if (!term.type || (node->kind == SEQ_NODE_NAME && term.form == SEQ_VARIABLE))
        return term;
    if (node->kind == SEQ_NODE_NAME)
        complain_of_fixed_name(c, node);
    else
        seq_complain(c->unit, node->at, "only a 'var' or a property can be assigned");
    return SEQ_NO_TERM;
}

static void assign_variable(seq_coder *c, const seq_node *node, seq_term variable, uint8_t part)
{
    seq_offset place = node->at.start;
    seq_type type = part ? SEQ_TYPE_NUMBER : variable.type;
    uint32_t mark = c->site.top;
    seq_term value =
        assigned_term(c, node, type, type == SEQ_TYPE_VEC3 ? SEQ_A_VECTOR : 1U << type);
    if (node->form) {
        seq_term old = part ? seq_code_part(c, variable, part, c->site.top, place) : variable;
        value = seq_code_operator(c, node, old, value, mark);
    }
    if (part) {
        seq_term terms[2] = {variable, value};
        value = seq_code_compute(c, SEQ_INSTRUCTION(WITH_PART, place, .mode = (uint8_t)(part - 1)),
                                 variable.type, mark, terms, 2);
    }
    seq_code_store(c, variable.operand, value, place);
}

void seq_compile_assignment(seq_coder *c, const seq_node *node)
{
    const seq_node *left = &c->nodes[node->a];
    if (left->kind != SEQ_NODE_MEMBER) {
        assign_variable(c, node, variable_named(c, left), 0);
        return;
    }
    uint32_t count = c->code.count, mark = c->site.top;
    seq_target target = seq_compile_target(c, left, false);
    if (target.property != SEQ_NO_INDEX) {
        assign_property(c, node, &target);
        return;
    }
    seq_code_discard(c, count);
    c->site.top = mark;
    seq_term variable = target.object.type ? variable_named(c, &c->nodes[left->a]) : SEQ_NO_TERM;
    assign_variable(c, node, variable, seq_part_named(variable.type, left->word));
}
