/* Completion: the words that could stand where a probe has put its stand-in. */
#include "tools/editor/project.h"

#include "compiler/check/checker.h"
#include "compiler/syntax/vocabulary.h"

#define KIND_BIT(NAME) (1U << SEQ_KIND_##NAME)

typedef struct word_offers {
    seq_project *project; /* the probed one */
    seq_unit *unit;
    const seq_node *nodes;
    const seq_facts *facts;
    seq_node_id node;  /* the stand-in, or 0 */
    seq_offset offset; /* where it starts */
    seq_describer *describe;
    void *user;
} word_offers;

static void offer(const word_offers *o, seq_description description)
{
    o->describe(o->user, &description);
}

static void offer_subject(const word_offers *o, seq_meaning meaning, uint32_t declaration)
{
    offer(o, seq_describe(o->project, (seq_subject){meaning, declaration}));
}

static void offer_keyword(const word_offers *o, const char *word)
{
    offer(o, seq_describe_word(o->project, SEQ_SORT_KEYWORD, word, SEQ_TYPE_NONE));
}

static const seq_node *parent_node(const word_offers *o, const seq_node *node)
{
    return &o->nodes[seq_parent_of(o->unit, (seq_node_id)(node - o->nodes))];
}

/* ---- Sets of words ---- */

/* Offers the symbols of this space whose kinds are in the set. */
static void offer_symbols(const word_offers *o, seq_word_space space, uint32_t kinds)
{
    for (uint32_t i = 0; i < o->facts->entities.count; i++)
        if (o->facts->entities.at[i].word->symbol[space] == i &&
            kinds >> o->unit->program->symbols.at[i].kind & 1)
            offer_subject(o, SEQ_MEANS_SYMBOL, i);
}

static void offer_states(const word_offers *o, uint32_t machine)
{
    uint32_t first = seq_program_first_state(o->unit->program, machine);
    for (uint32_t i = 0; i < o->unit->program->symbols.at[machine].state_count; i++)
        offer_subject(o, SEQ_MEANS_SYMBOL, first + i);
}

/* Makes each word stand for the local that it names at the cursor, as it did while checking. */
static void reopen_scopes(const word_offers *o)
{
    const seq_node *statement = &o->nodes[o->node];
    while (statement->kind && statement->kind < SEQ_NODE_BLOCK)
        statement = parent_node(o, statement);
    seq_offset own_name = o->nodes[seq_declared_name(statement)].at.start;
    for (uint32_t i = 0; i < o->facts->locals.count; i++) {
        const seq_local *local = &o->facts->locals.at[i];
        if (local->role >= SEQ_LOCAL_OVER)
            continue;
        /* One without a place, such as `index`, belongs to a single statement. */
        bool has_begun = local->place == SEQ_NO_INDEX
                             ? local->ends_at <= statement->at.end || local->ends_at == SEQ_NO_INDEX
                             : local->place < o->offset && local->place != own_name;
        if (has_begun && o->offset <= local->ends_at)
            local->word->local = i;
    }
}

static bool type_suits(uint32_t type, uint32_t types)
{
    return type == SEQ_TYPE_NONE || seq_type_in(type, types);
}

/* Offers the variables, objects and other named values that have one of these seq_types. */
static void offer_names(const word_offers *o, uint32_t types)
{
    for (uint32_t i = o->facts->locals.count; i-- > 0;)
        if (o->facts->locals.at[i].word->local == i &&
            type_suits(o->facts->locals.at[i].typed.type, types))
            offer_subject(o, SEQ_MEANS_LOCAL, i);
    for (uint32_t i = 0; i < o->facts->entities.count; i++) {
        const seq_word *word = o->facts->entities.at[i].word;
        const seq_symbol *symbol = &o->unit->program->symbols.at[i];
        seq_type type = symbol->kind == SEQ_KIND_CHANNEL ? SEQ_TYPE_CHANNEL : symbol->type;
        if (word->symbol[SEQ_VALUES] == i && word->local == SEQ_NO_INDEX && type_suits(type, types))
            offer_subject(o, SEQ_MEANS_SYMBOL, i);
    }
}

static void offer_functions(const word_offers *o, uint32_t types)
{
    for (uint32_t i = 0; i < o->facts->entities.count; i++) {
        const seq_symbol *symbol = &o->unit->program->symbols.at[i];
        if ((symbol->kind == SEQ_KIND_FORMULA || symbol->kind == SEQ_KIND_FUNCTION) &&
            seq_type_in(symbol->type, types))
            offer_subject(o, SEQ_MEANS_SYMBOL, i);
    }
    for (uint32_t i = 0; i < seq_builtin_count; i++) {
        const seq_builtin *row = &seq_builtins[i];
        seq_word *word = seq_unit_word(o->unit, row->usage, strcspn(row->usage, "("));
        uint32_t results = row->result ? 1U << row->result : row->parameters[0];
        /* One that is an easing's name as well is offered among those. */
        if (word && results & types && word->symbol[SEQ_CALLABLES] == SEQ_NO_INDEX &&
            !seq_word_is_easing(word))
            offer_subject(o, SEQ_MEANS_BUILTIN, i);
    }
}

static void offer_values(const word_offers *o, uint32_t types)
{
    offer_names(o, types);
    offer_functions(o, types);
    for (uint32_t i = 0; i < seq_keyword_count && types & SEQ_A_BOOL; i++)
        if (seq_keywords[i].role == SEQ_ROLE_CONSTANT || !strcmp(seq_keywords[i].text, "not"))
            offer_keyword(o, seq_keywords[i].text);
    for (seq_ease ease = 0; ease < SEQ_EASE_COUNT && types & SEQ_AN_EASE; ease++)
        offer_subject(o, SEQ_MEANS_EASING, ease);
}

/* ---- Where a statement starts ---- */

/* The innermost node of this kind around the stand-in, or node 0. */
static const seq_node *enclosing(const word_offers *o, seq_node_kind kind)
{
    const seq_node *node = &o->nodes[o->node];
    while (node->kind && node->kind != kind)
        node = parent_node(o, node);
    return node;
}

static bool is_word_in(const char *word, const char *spaced_words)
{
    for (const char *at = spaced_words; (at = strstr(at, word)); at++)
        if (at[-1] == ' ' && at[strlen(word)] == ' ')
            return true;
    return false;
}

/* `holder` is what has the block that the statement stands in, or node 0 at the top level. */
static bool can_start(const seq_keyword *keyword, const seq_node *holder, bool is_in_brain)
{
    const char *word = keyword->text;
    if (!holder->kind)
        return keyword->role == SEQ_ROLE_DECLARATION ? strcmp(word, "state") != 0
                                                     : !strcmp(word, "import");
    if (holder->kind == SEQ_NODE_ROUTINE && (is_in_brain || holder->form == SEQ_KIND_POOL))
        return is_word_in(word, is_in_brain ? " let var state on " : " let var state ");
    if (!strcmp(word, "on"))
        return holder->kind == SEQ_NODE_JOB || (holder->kind == SEQ_NODE_STATE && is_in_brain);
    if (!strcmp(word, "goto"))
        return is_in_brain;
    return keyword->role == SEQ_ROLE_DECLARATION ? is_word_in(word, " let var sequence ")
                                                 : strcmp(word, "import") != 0;
}

static void offer_statements(const word_offers *o)
{
    const seq_node *holder = parent_node(o, enclosing(o, SEQ_NODE_BLOCK));
    const seq_node *routine = enclosing(o, SEQ_NODE_ROUTINE);
    bool is_in_brain = routine->kind && routine->form == SEQ_KIND_BRAIN;
    for (uint32_t i = 0; i < seq_keyword_count; i++)
        if (seq_keywords[i].traits & SEQ_STARTS && can_start(&seq_keywords[i], holder, is_in_brain))
            offer_keyword(o, seq_keywords[i].text);
    if (holder->kind && (holder != routine || !(is_in_brain || routine->form == SEQ_KIND_POOL)))
        offer_names(o, SEQ_ANY_TYPE);
}

/* ---- After a dot ---- */

/* Whether the node is the event of an `emit`, a `wait` or a handler, or has its values. */
static bool is_event(const word_offers *o, const seq_node *node)
{
    const seq_node *parent = parent_node(o, node);
    if (parent->kind == SEQ_NODE_APPLY && &o->nodes[parent->call.callee] == node)
        parent = parent_node(o, parent);
    return parent->kind == SEQ_NODE_EMIT || parent->kind == SEQ_NODE_WAIT ||
           parent->kind == SEQ_NODE_HANDLER;
}

/* The checker passes by parts of a statement that it has found wrong, such as the arguments of a
 * call that has too few. There the last word of the owner decides. */
static seq_type type_of_owner(const word_offers *o, seq_node_id owner)
{
    const seq_node *node = &o->nodes[owner];
    if (o->facts->of_nodes.at[owner].type || !seq_node_has_word(node))
        return o->facts->of_nodes.at[owner].type;
    bool is_name = node->kind == SEQ_NODE_NAME;
    if (is_name && node->word->local != SEQ_NO_INDEX)
        return o->facts->locals.at[node->word->local].typed.type;
    uint32_t symbol = node->word->symbol[is_name ? SEQ_VALUES : SEQ_PROPERTIES];
    return symbol == SEQ_NO_INDEX ? SEQ_TYPE_NONE : o->unit->program->symbols.at[symbol].type;
}

static void offer_members(const word_offers *o, const seq_node *member)
{
    const seq_node *owner = &o->nodes[member->owner];
    uint32_t pool =
        owner->kind == SEQ_NODE_NAME ? owner->word->symbol[SEQ_CALLABLES] : SEQ_NO_INDEX;
    if (is_event(o, member)) {
        offer_symbols(o, SEQ_EVENTS, UINT32_MAX);
        return;
    }
    if (pool != SEQ_NO_INDEX && !o->facts->of_nodes.at[member->owner].type &&
        o->unit->program->symbols.at[pool].kind == SEQ_KIND_POOL) {
        offer_states(o, pool);
        return;
    }
    seq_type type = type_of_owner(o, member->owner);
    for (uint32_t i = 0; i < seq_method_count && type == SEQ_TYPE_GROUP; i++)
        offer_subject(o, SEQ_MEANS_METHOD, seq_methods[i].op);
    if (type_suits(type, SEQ_AN_OBJECT | SEQ_MANY_OBJECTS))
        offer_symbols(o, SEQ_PROPERTIES, UINT32_MAX);
    for (const char *part = seq_type_parts(type); *part; part++)
        offer(o, seq_describe_word(o->project, SEQ_SORT_PROPERTY, (char[]){*part, '\0'},
                                   SEQ_TYPE_NUMBER));
}

/* ---- Clauses and their values ---- */

static void offer_clauses(const word_offers *o, const seq_node *parent)
{
    if (parent->kind == SEQ_NODE_OBJECT) {
        offer_symbols(o, SEQ_PROPERTIES, UINT32_MAX);
        return;
    }
    for (uint32_t left = seq_clauses_possible(o->project, o->node); left; left &= left - 1)
        offer(o, seq_describe_clause(o->project, seq_lowest_bit(left)));
    if (seq_token_is(o->unit, seq_token_from(o->unit, o->offset) - 1, "parallel"))
        offer_keyword(o, "for");
}

static void offer_clause_values(const word_offers *o, const seq_node *clause)
{
    bool is_clause = clause->word->clause && parent_node(o, clause)->kind != SEQ_NODE_OBJECT;
    seq_clause_value takes =
        is_clause ? seq_clause_rows[clause->word->clause - 1].takes : SEQ_TAKES_VALUE;
    if (takes == SEQ_TAKES_TIE_RULE) {
        offer_keyword(o, "newest");
        offer_keyword(o, "longest");
        return;
    }
    /* Any other value can start a sum or a member of the right type. */
    offer_values(o, takes == SEQ_TAKES_EASE ? SEQ_AN_EASE : SEQ_ANY_TYPE & ~SEQ_AN_EASE);
    if (takes == SEQ_TAKES_AIM)
        offer_keyword(o, "ahead");
}

/* ---- Other names ---- */

static bool is_being_declared(const word_offers *o, const seq_node *parent)
{
    if (parent->kind == SEQ_NODE_FOR)
        return seq_chain_holding(o->unit, (seq_node_id)(parent - o->nodes), o->node) ==
               parent->each.names;
    if (parent->kind == SEQ_NODE_APPLY && parent->call.callee != o->node) {
        seq_node_kind listener = parent_node(o, parent)->kind;
        return listener == SEQ_NODE_WAIT || listener == SEQ_NODE_HANDLER;
    }
    return seq_declared_name(parent) == o->node ||
           (parent->kind == SEQ_NODE_ROUTINE && parent->routine.modifier == o->node);
}

static bool is_type(const seq_node *parent, seq_node_id node)
{
    return (parent->kind == SEQ_NODE_PARAMETER && parent->parameter.type == node) ||
           ((parent->kind == SEQ_NODE_LET || parent->kind == SEQ_NODE_VAR) &&
            parent->binding.type == node) ||
           parent->kind == SEQ_NODE_SIGNATURE;
}

static bool is_pool(const word_offers *o, const seq_node *parent, seq_node_id node)
{
    if (parent->kind == SEQ_NODE_REQUEST || parent->kind == SEQ_NODE_RELEASE)
        return parent->request.subject == node;
    const seq_node *callee = &o->nodes[parent->kind == SEQ_NODE_APPLY ? parent->call.callee : 0];
    return callee->kind == SEQ_NODE_NAME && parent->call.arguments == node &&
           callee->word->builtin && callee->word->symbol[SEQ_CALLABLES] == SEQ_NO_INDEX &&
           seq_builtins[callee->word->builtin - 1].form == SEQ_BUILTIN_POOL;
}

/* `node` is the whole of what the stand-in starts, such as `_.position.x`. */
static void offer_for_operand(const word_offers *o, const seq_node *parent, seq_node_id node)
{
    if (is_type(parent, node)) {
        for (seq_type type = SEQ_TYPE_NUMBER; type <= SEQ_TYPE_CHANNEL; type++)
            offer(o, seq_describe_word(o->project, SEQ_SORT_TYPE, seq_type_name(type), 0));
    } else if (is_pool(o, parent, node)) {
        offer_symbols(o, SEQ_CALLABLES, KIND_BIT(POOL));
        if (parent->kind == SEQ_NODE_RELEASE)
            offer_names(o, SEQ_A_STRING | SEQ_AN_OBJECT);
    } else if (parent->kind == SEQ_NODE_BARE ||
               (parent->kind == SEQ_NODE_ASSIGN && parent->assign.target == node)) {
        offer_statements(o);
    } else if (parent->kind == SEQ_NODE_CLAUSE) {
        offer_clause_values(o, parent);
    } else if (parent->kind == SEQ_NODE_JOB) {
        offer_names(o, SEQ_A_CHANNEL);
    } else if (parent->kind == SEQ_NODE_ACTION) {
        offer_names(o, SEQ_AN_OBJECT | SEQ_MANY_OBJECTS |
                           (parent->form == SEQ_WHAT_TWEEN ? SEQ_A_QUANTITY : 0));
    } else if (is_event(o, &o->nodes[node])) {
        offer_symbols(o, SEQ_EVENTS, UINT32_MAX);
        offer_names(o, SEQ_AN_OBJECT | SEQ_MANY_OBJECTS);
    } else {
        offer_values(o, SEQ_ANY_TYPE);
    }
}

static void offer_for_name(const word_offers *o, const seq_node *parent)
{
    seq_node_id node = o->node;
    if (parent->kind == SEQ_NODE_GOTO) {
        seq_subject brain =
            seq_subject_of(o->project, seq_declared_name(enclosing(o, SEQ_NODE_ROUTINE)));
        if (brain.meaning == SEQ_MEANS_SYMBOL)
            offer_states(o, brain.declaration);
    } else if (parent->kind == SEQ_NODE_CALL && parent->call.callee == node) {
        offer_symbols(o, SEQ_CALLABLES,
                      KIND_BIT(SEQUENCE) | KIND_BIT(BRAIN) | KIND_BIT(POOL) | KIND_BIT(ACTION) |
                          KIND_BIT(FUNCTION));
    } else if (!is_being_declared(o, parent)) {
        while (seq_pool_name(parent) == node ||
               (parent->kind == SEQ_NODE_APPLY && parent->call.callee == node) ||
               (parent->kind == SEQ_NODE_LIST && parent_node(o, parent)->kind != SEQ_NODE_CLAUSE)) {
            node = (seq_node_id)(parent - o->nodes);
            parent = parent_node(o, parent);
        }
        offer_for_operand(o, parent, node);
    }
}

static void offer_for_place(const word_offers *o)
{
    const seq_node *node = &o->nodes[o->node];
    reopen_scopes(o);
    if (node->kind == SEQ_NODE_NAME) {
        offer_for_name(o, parent_node(o, node));
    } else if (node->kind == SEQ_NODE_MEMBER) {
        offer_members(o, node);
    } else if (node->kind == SEQ_NODE_CLAUSE) {
        offer_clauses(o, parent_node(o, node));
    } else if (node->kind == SEQ_NODE_NONE) {
        /* A keyword such as `in` is due, or the error lies further back. */
        for (uint32_t i = 0; i < seq_keyword_count; i++)
            offer_keyword(o, seq_keywords[i].text);
        offer_names(o, SEQ_ANY_TYPE);
    }
}

void seq_project_complete(seq_project *project, seq_cursor cursor, seq_describer *describe,
                          void *user)
{
    word_offers o = {
        .offset = seq_cursor_offset(project, cursor), .describe = describe, .user = user};
    o.project = o.offset == SEQ_NO_INDEX ? NULL : seq_project_probe(project, o.offset, &o.node);
    if (!o.project)
        return;
    o.unit = &o.project->analysis.unit;
    o.nodes = o.unit->nodes.at;
    o.facts = &o.project->analysis.facts;
    if (o.node)
        o.offset = seq_word_extent(&o.nodes[o.node]).start;
    offer_for_place(&o);
    seq_project_free(o.project);
}
