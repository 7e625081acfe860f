/* Calls inside expressions: built-in functions, curves, `let` functions and host functions. */
#include "compiler/check/warnings.h"

#include "base/curve.h"

void seq_define_builtins(seq_unit *unit)
{
    for (uint32_t i = 0; i < seq_builtin_count; i++) {
        const char *usage = seq_builtins[i].usage;
        seq_word *word = seq_unit_word(unit, usage, strcspn(usage, "("));
        if (word)
            word->builtin = (uint8_t)(i + 1);
    }
}

static uint32_t count_nodes(const seq_checker *c, seq_node_id first)
{
    uint32_t count = 0;
    SEQ_EACH_NODE (c->nodes, each, first)
        count++;
    return count;
}

/* Equal curves share a word, and so a literal. */
static seq_typed known_curve(seq_checker *c, const seq_curve *curve)
{
    size_t size = curve->count * sizeof *curve->values;
    unsigned char *key = seq_unit_take(c->unit, 2 + size);
    if (!key)
        return SEQ_UNTYPED;
    key[0] = SEQ_KEY_CURVE;
    key[1] = (unsigned char)curve->kind;
    memcpy(key + 2, curve->values, size);
    seq_word *word = seq_unit_word(c->unit, key, 2 + size);
    if (!word)
        return SEQ_UNTYPED;
    if (word->global == SEQ_NO_INDEX) {
        seq_literal literal = {
            .type = SEQ_TYPE_EASE, .kind = curve->kind, .count = (uint32_t)curve->count};
        literal.first = seq_unit_constants(c->unit, curve->values, literal.count);
        literal.global = word->global = seq_operand_slot(seq_add_global(c, SEQ_TYPE_EASE));
        seq_unit_record(c->unit, literals, literal);
    }
    return seq_known_bits(SEQ_TYPE_EASE, SEQ_IN_GLOBAL | word->global);
}

static seq_typed check_curve(seq_checker *c, const seq_node *node, const seq_builtin *row)
{
    seq_curve curve = {.kind = row->code};
    double *values = seq_unit_take(c->unit, count_nodes(c, node->call.arguments) * sizeof *values);
    if (!values)
        return SEQ_UNTYPED;
    SEQ_EACH_NODE (c->nodes, each, node->call.arguments) {
        seq_typed typed = seq_check_constant(c, each, true, "a curve's argument");
        if (!typed.type)
            return typed;
        values[curve.count++] = typed.value.slots[0].number + 0.0;
    }
    curve.values = values;
    const char *fault = seq_curve_fault(&curve);
    if (!fault)
        return known_curve(c, &curve);
    seq_complain(c->unit, node->at, "%s", fault);
    seq_explain(c->unit, SEQ_NO_INDEX, "it is used as %s", row->usage);
    return SEQ_UNTYPED;
}

static uint32_t find_pool(seq_checker *c, const seq_node *name, const seq_node *whole,
                          const char *expected)
{
    if (name->kind == SEQ_NODE_NAME)
        return seq_scope_find(c, name, SEQ_CALLABLES, 1U << SEQ_KIND_POOL, NULL);
    seq_complain(c->unit, whole->at, "expected %s", expected);
    return SEQ_NO_INDEX;
}

void seq_check_pool_state(seq_checker *c, const seq_node *node)
{
    uint32_t pool = find_pool(c, &c->nodes[seq_pool_name(node)], node,
                              "a pool's state, as in 'body.idle' or 'body[name]'");
    if (pool == SEQ_NO_INDEX)
        return;
    if (node->kind == SEQ_NODE_INDEX)
        seq_check_as(c, node->index.position, SEQ_A_STRING);
    else if (seq_scope_find_state(c, pool, node) != SEQ_NO_INDEX)
        seq_note_typed(c, node, seq_known_string(c, node->word));
}

static void note_callee(seq_checker *c, const seq_node *node, uint32_t uses)
{
    if (uses & SEQ_USES_RANDOM && c->setting == SEQ_IN_STAND_IN)
        seq_complain(c->unit, node->at, "an extern's stand-in cannot use random numbers");
    seq_note_use(c, node, uses);
}

/* Folding runs only pure ops, so any other must count as a use. */
static uint32_t uses_of_instruction(seq_instruction instruction)
{
    seq_op op = instruction.op;
    if (op == SEQ_OP_RANDOM || op == SEQ_OP_RANDOM_INT || op == SEQ_OP_CHANCE)
        return SEQ_USES_STATE | SEQ_USES_RANDOM;
    if (op == SEQ_OP_INTERRUPTED)
        return SEQ_USES_STATE | SEQ_USES_INTERRUPTED;
    if (op == SEQ_OP_STRING_LENGTH || op == SEQ_OP_LIST_COUNT || seq_type_is_list(instruction.type))
        return SEQ_USES_VM;
    return seq_op_is_pure(op) ? 0 : SEQ_USES_STATE;
}

static seq_typed check_pool_query(seq_checker *c, const seq_node *node, const seq_builtin *row)
{
    const seq_node *first = &c->nodes[node->call.arguments];
    seq_note_use(c, node, SEQ_USES_STATE);
    if (row->code == SEQ_OP_WEIGHT)
        seq_check_pool_state(c, first);
    else
        find_pool(c, first, first, "a pool's name");
    seq_check_as(c, first->next, SEQ_AN_OBJECT);
    return seq_typed_as(row->result);
}

static seq_typed check_plain_builtin(seq_checker *c, const seq_node *node, const seq_builtin *row,
                                     uint32_t count)
{
    seq_typed inputs[SEQ_MOST_BUILTIN_ARGUMENTS] = {
        [1] = seq_typed_as(SEQ_TYPE_VEC3), [2] = seq_known_number(seq_absent_argument(row->code))};
    uint32_t given = 0;
    for (seq_node_id id = node->call.arguments; id; id = c->nodes[id].next, given++)
        inputs[given] = seq_check_as(c, id, row->parameters[given]);
    seq_type first = inputs[0].type, second = inputs[count > 1].type;
    seq_instruction instruction = seq_builtin_instruction(row, first, second);
    note_callee(c, node, uses_of_instruction(instruction));
    if (row->form == SEQ_BUILTIN_ALIKE && !instruction.type) {
        seq_complain_of_type(c, &c->nodes[c->nodes[node->call.arguments].next], second,
                             1U << first);
        return SEQ_UNTYPED;
    }
    if (instruction.op == SEQ_OP_LIST_COUNT && inputs[0].has_known_members)
        return seq_known_number((double)inputs[0].value.slots[1].bits);
    if (row->result == SEQ_TYPE_COLOR)
        seq_warn_of_bright_color(c, node);
    return seq_fold(instruction, row->result ? row->result : instruction.type, inputs, count);
}

/* What is being checked, where that is no task. */
static const char *setting_phrase(const seq_checker *c)
{
    static const char *const users[] = {[SEQ_IN_ORDER] = "an initial value or a 'let' function",
                                        [SEQ_IN_DEFAULT] = "a parameter's default",
                                        [SEQ_IN_STAND_IN] = "an extern's stand-in"};
    return users[c->setting];
}

static seq_typed check_builtin(seq_checker *c, const seq_node *node, const seq_node *name,
                               uint32_t builtin)
{
    const seq_builtin *row = &seq_builtins[builtin];
    seq_note_meaning(c, name, SEQ_MEANS_BUILTIN, builtin);
    if (row->form == SEQ_BUILTIN_CURVE)
        return check_curve(c, node, row);
    uint32_t given = count_nodes(c, node->call.arguments), count = 0;
    while (count < SEQ_COUNT(row->parameters) && row->parameters[count])
        count++;
    bool last_has_default = strchr(row->usage, '=');
    if (given != count && given + last_has_default != count) {
        seq_complain(c->unit, node->at, "too %s arguments for '%s'", given < count ? "few" : "many",
                     name->word->text);
        seq_explain(c->unit, SEQ_NO_INDEX, "it is used as %s", row->usage);
        return SEQ_UNTYPED;
    }
    if (row->code == SEQ_OP_COPY && c->setting != SEQ_IN_TASK) {
        seq_complain(c->unit, node->at, "%s cannot use 'copy'", setting_phrase(c));
        return SEQ_UNTYPED;
    }
    if (row->form == SEQ_BUILTIN_POOL)
        return check_pool_query(c, node, row);
    return check_plain_builtin(c, node, row, count);
}

static bool use_default(seq_checker *c, uint32_t parameter, const seq_node *name)
{
    const seq_entity *entity = &c->facts->entities.at[parameter];
    if (!entity->node->parameter.fallback) {
        seq_complain(c->unit, seq_word_extent(name), "'%s' needs a value for '%s'",
                     name->word->text, entity->word->text);
        seq_explain(c->unit, entity->node->at.start, "that parameter has no default");
        return false;
    }
    seq_note_use(c, name, entity->uses);
    return entity->typed.type;
}

bool seq_check_arguments(seq_checker *c, uint32_t symbol, const seq_node *name, seq_node_id first)
{
    uint32_t count = symbol == SEQ_NO_INDEX ? 0 : c->program->symbols.at[symbol].count, given = 0;
    bool is_right = symbol != SEQ_NO_INDEX;
    SEQ_EACH_NODE (c->nodes, each, first) {
        seq_typed typed = seq_check_expression(c, each);
        if (given < count) {
            typed = seq_convert(c, each, typed, c->program->symbols.at[symbol + 1 + given].type);
        } else if (given == count && symbol != SEQ_NO_INDEX) {
            seq_complain(c->unit, each->at, "too many arguments for '%s', which takes %u",
                         name->word->text, (unsigned)count);
            seq_explain(c->unit, c->program->symbols.at[symbol].place, "it is declared here");
        }
        is_right &= given++ < count && typed.type;
    }
    for (; given < count; given++)
        if (!use_default(c, symbol + 1 + given, name))
            return false;
    return is_right;
}

static bool may_apply(seq_checker *c, const seq_node *node, const seq_word *name, uint32_t symbol)
{
    const seq_entity *entity = &c->facts->entities.at[symbol];
    if (c->program->symbols.at[symbol].kind == SEQ_KIND_FORMULA) {
        note_callee(c, node, entity->uses);
        return true;
    }
    if (c->setting != SEQ_IN_TASK) {
        seq_complain(c->unit, node->at, "%s cannot use an extern, such as '%s'", setting_phrase(c),
                     name->text);
        return false;
    }
    seq_note_use(c, node, SEQ_USES_STATE);
    if (!c->nodes[entity->node->routine.signature].signature.result) {
        seq_complain(c->unit, node->at, "'%s' has no result", name->text);
        seq_explain(c->unit, c->program->symbols.at[symbol].place,
                    "to give it one, add '-> number' or another type");
    }
    return true;
}

static bool arguments_are_known(const seq_checker *c, uint32_t symbol, seq_node_id argument)
{
    for (uint32_t i = 1; i <= c->program->symbols.at[symbol].count; i++) {
        if (!(argument ? c->facts->of_nodes.at[argument].is_known
                       : c->facts->entities.at[symbol + i].typed.is_known))
            return false;
        argument = c->nodes[argument].next;
    }
    return true;
}

static seq_typed check_declared_call(seq_checker *c, const seq_node *node, const seq_node *name)
{
    seq_node_id arguments = node->call.arguments;
    uint32_t symbol =
        seq_scope_find(c, name, SEQ_CALLABLES, 1U << SEQ_KIND_FORMULA | 1U << SEQ_KIND_FUNCTION,
                       &c->nodes[arguments]);
    if (symbol != SEQ_NO_INDEX && !may_apply(c, node, name->word, symbol))
        symbol = SEQ_NO_INDEX;
    if (!seq_check_arguments(c, symbol, name, arguments))
        return SEQ_UNTYPED;
    const seq_symbol *callee = &c->program->symbols.at[symbol];
    seq_typed result = seq_typed_as(callee->type);
    if (callee->type && callee->kind == SEQ_KIND_FORMULA && !c->facts->entities.at[symbol].uses &&
        arguments_are_known(c, symbol, arguments) && !seq_fold_call(c, node, &result)) {
        seq_note_use(c, node, SEQ_USES_VM);
        return seq_typed_as(callee->type);
    }
    return result;
}

seq_typed seq_check_apply(seq_checker *c, const seq_node *node)
{
    const seq_node *name = &c->nodes[node->call.callee];
    if (name->kind != SEQ_NODE_NAME) {
        seq_complain(c->unit, name->at, "'%.*s' is not a function", SEQ_QUOTE(c->unit, name->at));
        return SEQ_UNTYPED;
    }
    seq_word *word = name->word;
    if (word->symbol[SEQ_CALLABLES] != SEQ_NO_INDEX ||
        (!word->builtin && !seq_word_is_easing(word)))
        return check_declared_call(c, node, name);
    /* An easing has many spellings. */
    const seq_word *usual =
        word->builtin ? word : seq_unit_name(c->unit, seq_ease_name(word->ease - 1U));
    if (usual && usual->builtin)
        return check_builtin(c, node, name, usual->builtin - 1U);
    seq_complain(c->unit, node->at, "'%s' takes no arguments; only 'back' and 'elastic' easings do",
                 word->text);
    return SEQ_UNTYPED;
}
