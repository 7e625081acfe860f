/* Finds out what kind of word is being typed by letting the parser read a stand-in there. An
 * unfinished statement is given each of a few endings until it parses. */
#include "tools/editor/project.h"

typedef struct statement_ending {
    const char *text;
    bool drops_rest; /* what follows the cursor is left out, and open brackets are closed */
} statement_ending;

/* An assignment comes first, because the checker finds the types in its target. */
static const statement_ending endings[] = {
    {" = 0", false}, {"", false},   {" 0", false},   {",", false},    {" = 0", true}, {"", true},
    {" 0", true},    {" {}", true}, {" 0 {}", true}, {" on _", true}, {" : 0", true}};

/* The word that the offset is in or just after, or else the empty extent there. False inside a
 * comment or a literal. */
static bool find_typed_word(const seq_unit *unit, seq_offset offset, seq_extent *word)
{
    seq_token_id next = seq_token_from(unit, offset);
    *word = (seq_extent){offset, offset};
    if (!next || unit->tokens.at[next - 1].at.end < offset)
        return true;
    seq_source_token token = unit->tokens.at[next - 1];
    if (token.kind == SEQ_TOKEN_NAME || token.kind == SEQ_TOKEN_KEYWORD) {
        *word = token.at;
        return true;
    }
    return token.at.end == offset &&
           (token.kind == SEQ_TOKEN_SIGN || token.kind == SEQ_TOKEN_LINE_END);
}

/* Where the statement ends at the latest on this line. */
static seq_offset end_of_rest(const seq_unit *unit, seq_offset from, const seq_file *file)
{
    seq_offset end = from;
    for (seq_token_id token = seq_token_from(unit, from); token < unit->tokens.count; token++) {
        const seq_source_token *each = &unit->tokens.at[token];
        if (each->at.start > file->start + file->size || !seq_token_is_code(each) ||
            seq_sign_in(seq_token_sign(unit, token), "{};"))
            break;
        end = each->at.end;
    }
    return end;
}

static void close_brackets(seq_text *text, const seq_unit *unit, seq_offset offset,
                           const seq_file *file)
{
    seq_token_id first = seq_token_from(unit, file->start), token = seq_token_from(unit, offset);
    uint32_t commas;
    while ((token = seq_open_bracket_before(unit, token, first, &commas)) != SEQ_NO_INDEX)
        seq_text_add(text, seq_token_sign(unit, token) == '(' ? ")" : "]");
}

/* The node of the word that starts here, unless its statement was left out of the tree. */
static seq_node_id parsed_word_at(const seq_unit *unit, seq_offset offset)
{
    seq_node_id node = seq_word_node_at(unit, offset), top = node;
    for (seq_node_id parent = node; parent; parent = seq_parent_of(unit, parent))
        top = parent;
    for (uint32_t i = 0; i < unit->declarations.count; i++)
        if (unit->declarations.at[i] == top)
            return node;
    return 0;
}

/* Only the one file is parsed for this, and nothing is checked. */
static bool rewrite_parses(seq_project *project, seq_rewrite rewrite)
{
    seq_span at = seq_span_of(project, rewrite.pieces[0]);
    seq_text text = {.memory = &project->memory};
    seq_source source = seq_rewritten_source(project, at.file, rewrite, &text);
    seq_compile_options options = {.allocator = project->options.allocator,
                                   .on_message = seq_drop_message};
    seq_analysis trial;
    bool parses =
        seq_analyse_syntax(&trial, &source, &options) && parsed_word_at(&trial.unit, at.start);
    seq_analysis_free(&trial);
    seq_text_free(&text);
    return parses;
}

seq_project *seq_project_probe(seq_project *project, seq_offset offset, seq_node_id *node)
{
    const seq_unit *unit = &project->analysis.unit;
    const seq_file *file = seq_program_file_at(unit->program, offset);
    seq_extent word, piece;
    if (!find_typed_word(unit, offset, &word))
        return NULL;
    seq_text text = {.memory = &project->memory};
    seq_rewrite rewrite = {.pieces = &piece, .count = 1};
    for (size_t i = 0; i < SEQ_COUNT(endings); i++) {
        piece = word;
        seq_text_clear(&text);
        seq_text_add(&text, "_");
        if (endings[i].drops_rest) {
            piece.end = end_of_rest(unit, word.end, file);
            close_brackets(&text, unit, word.start, file);
        }
        seq_text_format(&text, "%s ", endings[i].text);
        rewrite.text = seq_text_string(&text);
        if (rewrite_parses(project, rewrite))
            break;
    }
    seq_project *probed = seq_project_rewritten(project, rewrite);
    seq_text_free(&text);
    if (probed && probed->has_facts) {
        *node = parsed_word_at(&probed->analysis.unit, word.start);
        return probed;
    }
    seq_project_free(probed);
    return NULL;
}
