/* A declaration in one line, with its comment: for a hover, a signature, an outline and each
 * completion. */
#include "tools/editor/project.h"

#include "base/curve.h"
#include "compiler/check/operations.h"

static void begin_description(seq_project *project)
{
    seq_text_clear(&project->name);
    seq_text_clear(&project->heading);
    seq_text_clear(&project->comment);
}

static seq_description end_description(const seq_project *project, seq_description *made)
{
    made->name = seq_text_string(&project->name);
    made->heading = seq_text_string(&project->heading);
    made->comment = seq_text_string(&project->comment);
    if (!seq_text_is_whole(&project->heading))
        made->parameter_count = 0;
    return *made;
}

static void add_source(seq_text *text, const seq_unit *unit, seq_extent at)
{
    seq_text_add_bytes(text, seq_unit_text(unit, at.start), at.end - at.start);
}

static void add_name(seq_project *project, const char *name, size_t size)
{
    seq_text_add_bytes(&project->name, name, size);
    seq_text_add_bytes(&project->heading, name, size);
}

static void add_type(seq_project *project, const char *sign, seq_type type)
{
    if (type != SEQ_TYPE_NONE)
        seq_text_format(&project->heading, "%s%s", sign, seq_type_name(type));
}

static void add_value(seq_project *project, seq_node_id value)
{
    const seq_unit *unit = &project->analysis.unit;
    seq_extent at = unit->nodes.at[value].at;
    bool is_cut = (uint32_t)seq_quoted_size(unit, at) < at.end - at.start;
    if (value)
        seq_text_format(&project->heading, " = %.*s%s", SEQ_QUOTE(unit, at), is_cut ? "..." : "");
}

/* ---- Comments ---- */

static bool token_starts_line(const seq_unit *unit, seq_token_id token, const seq_file *file)
{
    return !token || unit->tokens.at[token - 1].at.start < file->start ||
           unit->tokens.at[token - 1].kind == SEQ_TOKEN_LINE_END;
}

/* The comments on the lines just above the token, or else the one at the end of its line. */
static void add_comment(seq_project *project, seq_token_id token)
{
    const seq_unit *unit = &project->analysis.unit;
    const seq_source_token *tokens = unit->tokens.at;
    const seq_file *file = seq_program_file_at(unit->program, tokens[token].at.start);
    if (!token_starts_line(unit, token, file))
        return;
    seq_token_id first = token;
    while (first >= 2 && tokens[first - 2].kind == SEQ_TOKEN_COMMENT &&
           tokens[first - 2].at.start >= file->start && token_starts_line(unit, first - 2, file) &&
           tokens[first - 1].kind == SEQ_TOKEN_LINE_END)
        first -= 2;
    if (first == token) {
        while (first + 1 < unit->tokens.count && tokens[first + 1].kind != SEQ_TOKEN_LINE_END &&
               tokens[first + 1].at.start <= file->start + file->size)
            first++;
        token = first + (tokens[first].kind == SEQ_TOKEN_COMMENT);
    }
    for (seq_token_id each = first; each < token; each += 2) {
        seq_text_add(&project->comment, each > first ? "\n" : "");
        add_source(&project->comment, unit, tokens[each].at);
    }
}

/* ---- Easings ---- */

static void add_shape(const seq_project *project, seq_description *made, seq_typed typed)
{
    const seq_program *program = project->analysis.unit.program;
    uint64_t bits = typed.value.slots[0].bits;
    if (typed.type != SEQ_TYPE_EASE || !typed.is_known)
        return;
    if (bits < SEQ_EASE_COUNT) {
        made->has_shape = true;
        made->ease = (seq_ease)bits;
    }
    for (uint32_t i = 0; i < program->literals.count && !made->has_shape; i++) {
        const seq_literal *literal = &program->literals.at[i];
        if ((SEQ_IN_GLOBAL | literal->global) == bits) {
            made->has_shape = true;
            made->curve = (seq_curve){.kind = literal->kind,
                                      .values = &program->constants.at[literal->first].number,
                                      .count = literal->count};
        }
    }
}

/* ---- Each kind of subject ---- */

static seq_sort sort_of_kind(seq_kind kind)
{
    switch (kind) {
    case SEQ_KIND_PROPERTY:
    case SEQ_KIND_CLIP:
        return SEQ_SORT_PROPERTY;
    case SEQ_KIND_LET:
        return SEQ_SORT_CONSTANT;
    case SEQ_KIND_VAR:
    case SEQ_KIND_PARAMETER:
        return SEQ_SORT_VARIABLE;
    case SEQ_KIND_OBJECT:
    case SEQ_KIND_GROUP:
    case SEQ_KIND_CHANNEL:
        return SEQ_SORT_OBJECT;
    case SEQ_KIND_EVENT:
        return SEQ_SORT_EVENT;
    case SEQ_KIND_BRAIN:
    case SEQ_KIND_POOL:
        return SEQ_SORT_MACHINE;
    case SEQ_KIND_STATE:
        return SEQ_SORT_STATE;
    default:
        return SEQ_SORT_FUNCTION;
    }
}

static void add_parameters(seq_project *project, seq_description *made, seq_node_id signature)
{
    const seq_node *nodes = project->analysis.unit.nodes.at;
    seq_text *heading = &project->heading;
    SEQ_EACH_NODE (nodes, each, nodes[signature].signature.parameters) {
        if (made->parameter_count == SEQ_COUNT(made->parameters))
            break;
        seq_text_add(heading, made->parameter_count ? ", " : "(");
        made->parameters[made->parameter_count].start = (uint32_t)heading->size;
        seq_text_add(heading, each->word->text);
        add_type(project, ": ", project->analysis.facts.of_nodes.at[each - nodes].type);
        add_value(project, each->parameter.fallback);
        made->parameters[made->parameter_count++].end = (uint32_t)heading->size;
    }
    seq_text_add(heading, made->parameter_count ? ")" : "");
}

/* Those before the name, such as `extern action`. */
static void add_opening_words(seq_project *project, const seq_node *node, seq_offset name)
{
    const seq_unit *unit = &project->analysis.unit;
    seq_token_id first = seq_token_from(unit, node->at.start);
    for (seq_token_id token = first; unit->tokens.at[token].at.start < name;
         token = seq_code_from(unit, token + 1)) {
        add_source(&project->heading, unit, unit->tokens.at[token].at);
        seq_text_add(&project->heading, " ");
    }
    add_comment(project, first);
}

static void describe_symbol(seq_project *project, seq_description *made, uint32_t index)
{
    const seq_entity *entities = project->analysis.facts.entities.at, *entity = &entities[index];
    const seq_symbol *symbol = &project->analysis.unit.program->symbols.at[index];
    const seq_node *node = entity->node;
    made->sort = sort_of_kind(symbol->kind);
    if (node)
        add_opening_words(project, node, symbol->place);
    else
        seq_text_add(&project->heading,
                     symbol->kind == SEQ_KIND_CHANNEL ? "channel " : "property ");
    if (symbol->kind == SEQ_KIND_STATE)
        seq_text_format(&project->heading, "%s.", entities[symbol->owner].word->text);
    add_name(project, entity->word->text, entity->word->size);
    if (node && node->kind == SEQ_NODE_ROUTINE) {
        add_parameters(project, made, node->routine.signature);
        add_type(project, " -> ", symbol->type);
    } else if (seq_symbol_is_array(symbol)) {
        seq_text_format(&project->heading, "[%u]", (unsigned)symbol->count);
    } else if (made->sort != SEQ_SORT_OBJECT) {
        add_type(project, ": ", symbol->type);
    }
    if (node && (node->kind == SEQ_NODE_LET || node->kind == SEQ_NODE_VAR ||
                 node->kind == SEQ_NODE_PROPERTY))
        add_value(project, node->binding.value);
    if (symbol->kind == SEQ_KIND_LET)
        add_shape(project, made, entity->typed);
}

static void describe_local(seq_project *project, seq_description *made, const seq_local *local)
{
    const seq_unit *unit = &project->analysis.unit;
    seq_token_id name = seq_token_from(unit, local->place);
    bool is_let = local->role == SEQ_LOCAL_LET;
    made->sort = is_let ? SEQ_SORT_CONSTANT : SEQ_SORT_VARIABLE;
    if ((is_let || local->role == SEQ_LOCAL_VAR) && name && name < unit->tokens.count) {
        seq_text_add(&project->heading, is_let ? "let " : "var ");
        add_comment(project, name - 1);
    }
    add_name(project, local->word->text, local->word->size);
    add_type(project, ": ", local->typed.type);
    add_shape(project, made, local->typed);
}

/* `usage` is a name and its parameters, as in "clamp(x, low, high)". */
static void describe_usage(seq_project *project, seq_description *made, const char *usage)
{
    uint32_t at = (uint32_t)strcspn(usage, "(");
    add_name(project, usage, at);
    seq_text_add(&project->heading, usage + at);
    while (usage[at] && usage[at] != ')' && usage[at + 1] != ')') {
        at += 1 + (uint32_t)strspn(usage + at + 1, " ");
        made->parameters[made->parameter_count].start = at;
        at += (uint32_t)strcspn(usage + at, ",)");
        made->parameters[made->parameter_count++].end = at;
    }
}

seq_description seq_describe(seq_project *project, seq_subject subject)
{
    seq_description made = {0};
    uint32_t index = subject.declaration;
    begin_description(project);
    if (subject.meaning == SEQ_MEANS_SYMBOL) {
        /* A clip's name stands for its progress, and the clip is the symbol after that. */
        describe_symbol(project, &made,
                        index + seq_symbol_is_progress(project->analysis.unit.program, index));
    } else if (subject.meaning == SEQ_MEANS_LOCAL) {
        describe_local(project, &made, &project->analysis.facts.locals.at[index]);
    } else if (subject.meaning == SEQ_MEANS_EASING) {
        made = seq_describe_word(project, SEQ_SORT_EASING, seq_ease_name(index), SEQ_TYPE_EASE);
        made.has_shape = true;
        made.ease = index;
    } else if (subject.meaning == SEQ_MEANS_BUILTIN) {
        made.sort = SEQ_SORT_FUNCTION;
        describe_usage(project, &made, seq_builtins[index].usage);
        add_type(project, " -> ", seq_builtins[index].result);
    } else if (subject.meaning == SEQ_MEANS_METHOD) {
        made.sort = SEQ_SORT_METHOD;
        for (uint32_t i = 0; i < seq_method_count; i++)
            if (seq_methods[i].op == index)
                describe_usage(project, &made, seq_methods[i].usage);
    }
    return end_description(project, &made);
}

seq_description seq_describe_word(seq_project *project, seq_sort sort, const char *word,
                                  seq_type type)
{
    begin_description(project);
    seq_text_add(&project->name, word);
    if (type != SEQ_TYPE_NONE)
        seq_text_format(&project->heading, "%s: %s", word, seq_type_name(type));
    return end_description(project, &(seq_description){.sort = sort});
}

static const char *clause_operand(seq_clause_value takes)
{
    switch (takes) {
    case SEQ_TAKES_NOTHING:
        return "";
    case SEQ_TAKES_DURATION:
        return " DURATION";
    case SEQ_TAKES_NUMBER:
        return " NUMBER";
    case SEQ_TAKES_EASE:
        return " EASING";
    case SEQ_TAKES_POINT:
        return " POINT";
    case SEQ_TAKES_POINTS:
        return " [POINT, ...]";
    default:
        return " VALUE";
    }
}

seq_description seq_describe_clause(seq_project *project, seq_clause clause)
{
    const seq_clause_row *row = &seq_clause_rows[clause];
    begin_description(project);
    add_name(project, row->word, strlen(row->word));
    seq_text_add(&project->heading, clause_operand(row->takes));
    return end_description(project, &(seq_description){.sort = SEQ_SORT_CLAUSE});
}

/* ---- Hovers and outlines ---- */

/* A curve's name is drawn with the arguments that it is given. */
static void add_shape_of_call(const seq_project *project, seq_description *made, seq_node_id name)
{
    const seq_analysis *analysis = &project->analysis;
    seq_node_id id = seq_parent_of(&analysis->unit, name);
    const seq_fact *fact = &analysis->facts.of_nodes.at[id];
    const seq_node *call = &analysis->unit.nodes.at[id];
    if (call->kind == SEQ_NODE_APPLY && call->call.callee == name && fact->is_known)
        add_shape(project, made,
                  (seq_typed){.value = seq_known_value(&analysis->facts, call, fact),
                              .type = fact->type,
                              .is_known = true});
}

void seq_project_hover(seq_project *project, seq_cursor cursor, seq_describer *describe, void *user)
{
    seq_offset offset = seq_cursor_offset(project, cursor);
    seq_node_id id = offset == SEQ_NO_INDEX ? 0 : seq_word_node_at(&project->analysis.unit, offset);
    if (!id)
        return;
    const seq_node *node = &project->analysis.unit.nodes.at[id];
    seq_subject subject = seq_subject_of(project, id);
    seq_description made;
    if (subject.meaning == SEQ_MEANS_PART)
        made = seq_describe_word(project, SEQ_SORT_PROPERTY, node->word->text, SEQ_TYPE_NUMBER);
    else if (subject.meaning)
        made = seq_describe(project, subject);
    else if (node->kind == SEQ_NODE_CLAUSE && node->word->clause)
        made = seq_describe_clause(project, node->word->clause - 1U);
    else
        return;
    add_shape_of_call(project, &made, id);
    made.at = seq_span_of(project, seq_word_extent(node));
    describe(user, &made);
}

void seq_project_outline(seq_project *project, uint32_t file, seq_describer *describe, void *user)
{
    const seq_analysis *analysis = &project->analysis;
    for (uint32_t i = 0; project->has_facts && i < analysis->facts.entities.count; i++) {
        const seq_node *node = analysis->facts.entities.at[i].node;
        seq_node_id name = node ? seq_declared_name(node) : 0;
        if (!name || seq_span_of(project, node->at).file != file)
            continue;
        seq_description made = seq_describe(project, (seq_subject){SEQ_MEANS_SYMBOL, i});
        made.at = seq_span_of(project, analysis->unit.nodes.at[name].at);
        made.whole = seq_span_of(project, node->at);
        describe(user, &made);
    }
}
