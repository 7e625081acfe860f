/* What to say of a name that stands for nothing, or for the wrong thing. */
#include "compiler/check/checker.h"

#include "base/curve.h"
#include "base/text.h"

enum { MOST_SHOWN_PARAMETERS = 8 };
/* In a huge program only the first few errors get a suggestion, as each takes a search. */
enum { MOST_GUESSED_WORDS = 500000 };

const char *seq_kind_phrase(seq_kind kind)
{
    static const char *const phrases[] = {"a property",    "a 'let'",          "a variable",
                                          "an object",     "a group",          "a channel",
                                          "an event",      "a 'let' function", "a host function",
                                          "a host action", "a sequence",       "a brain",
                                          "a pool"};
    return phrases[kind];
}

/* Other libraries put the direction last, as in `cubic_out` or `QuadInOut`. */
static const char *easing_with_family_first(const char *typed)
{
    for (seq_ease ease = SEQ_IN_SINE; ease < SEQ_EASE_COUNT; ease++) {
        const char *name = seq_ease_name(ease), *family = strrchr(name, '_') + 1;
        char bytes[SEQ_LONGEST_EASING_NAME];
        seq_text turned = {.at = bytes, .capacity = sizeof bytes};
        seq_text_format(&turned, "%s_%.*s", family, (int)(family - name - 1), name);
        if (seq_easing_names_match(typed, seq_text_string(&turned)))
            return name;
    }
    return NULL;
}

static void guess_easing(seq_guess *guess)
{
    /* The curves of CSS that have no family, and the nearest built-in one to each. */
    static const seq_alias css[] = {
        {"in", "in_sine"}, {"out", "out_sine"}, {"in_out", "in_out_sine"}};
    const char *typed = guess->typed, *meant = easing_with_family_first(typed);
    if (!guess->best && !strncmp(typed, "ease", 4))
        guess->typed += 4;
    for (seq_ease ease = SEQ_LINEAR; ease < SEQ_EASE_COUNT; ease++)
        seq_guess_try(guess, seq_ease_name(ease));
    for (size_t i = 0; i < SEQ_COUNT(css); i++)
        if (seq_easing_names_match(typed, css[i].theirs))
            meant = css[i].ours;
    guess->typed = typed;
    guess->best = meant ? meant : guess->best;
}

/* What other tools call the built-in properties and functions. */
static void guess_foreign(seq_guess *guess, const seq_node *name, seq_word_space space)
{
    static const seq_alias properties[] = {{"alpha", "opacity"}, {"angle", "rotation"},
                                           {"colour", "color"},  {"pos", "position"},
                                           {"size", "scale"},    {"tint", "color"}};
    static const seq_alias parts[] = {
        {"x", "position.x"}, {"y", "position.y"}, {"z", "position.z"}};
    static const seq_alias functions[] = {{"cubic_bezier", "bezier"}, {"cubicBezier", "bezier"}};
    if (space == SEQ_PROPERTIES)
        seq_guess_try_aliases(guess, properties, SEQ_COUNT(properties));
    if (space == SEQ_PROPERTIES && name->kind == SEQ_NODE_MEMBER)
        seq_guess_try_aliases(guess, parts, SEQ_COUNT(parts));
    if (space == SEQ_CALLABLES)
        seq_guess_try_aliases(guess, functions, SEQ_COUNT(functions));
}

static seq_guess guess_name(seq_checker *c, const seq_word *typed, seq_word_space space,
                            uint32_t kinds)
{
    seq_guess guess = {.typed = typed->text};
    if (c->guessed_words > MOST_GUESSED_WORDS)
        return guess;
    c->guessed_words += c->unit->words.count;
    for (uint32_t i = 0; i < c->unit->words.capacity; i++) {
        const seq_word *word = c->unit->words.entries[i].word;
        if (!word || (unsigned char)word->text[0] == SEQ_KEY_STATE || word->text[0] == '(')
            continue;
        uint32_t symbol = word->symbol[space];
        if ((symbol != SEQ_NO_INDEX && kinds >> c->program->symbols.at[symbol].kind & 1) ||
            (space == SEQ_VALUES && word->local != SEQ_NO_INDEX) ||
            (space == SEQ_CALLABLES && kinds >> SEQ_KIND_FORMULA & 1 && word->builtin))
            seq_guess_try(&guess, word->text);
    }
    if (space == SEQ_VALUES) {
        seq_guess_try(&guess, "true");
        seq_guess_try(&guess, "false");
        guess_easing(&guess);
    }
    return guess;
}

/* What an argument plainly is, and otherwise a number. */
static seq_type apparent_type(const seq_checker *c, const seq_node *node)
{
    const seq_word *word = node->word;
    switch (node->kind) {
    case SEQ_NODE_STRING:
        return SEQ_TYPE_STRING;
    case SEQ_NODE_COLOR:
        return SEQ_TYPE_COLOR;
    case SEQ_NODE_BOOL:
    case SEQ_NODE_NOT:
        return SEQ_TYPE_BOOL;
    case SEQ_NODE_VECTOR:
        return c->nodes[c->nodes[node->items].next].next ? SEQ_TYPE_VEC3 : SEQ_TYPE_VEC2;
    case SEQ_NODE_INDEX:
        return SEQ_TYPE_OBJECT;
    case SEQ_NODE_BINARY:
        return node->form >= SEQ_OPERATOR_LESS ? SEQ_TYPE_BOOL : SEQ_TYPE_NUMBER;
    case SEQ_NODE_MEMBER:
        if (word->symbol[SEQ_PROPERTIES] != SEQ_NO_INDEX)
            return c->program->symbols.at[word->symbol[SEQ_PROPERTIES]].type;
        return SEQ_TYPE_NUMBER;
    case SEQ_NODE_NAME:
        if (word->local != SEQ_NO_INDEX)
            return c->facts->locals.at[word->local].typed.type;
        if (word->symbol[SEQ_VALUES] != SEQ_NO_INDEX)
            return c->program->symbols.at[word->symbol[SEQ_VALUES]].type;
        return SEQ_TYPE_NUMBER;
    default:
        return SEQ_TYPE_NUMBER;
    }
}

static void add_apparent_parameters(const seq_checker *c, seq_text *line, const seq_node *arguments)
{
    uint32_t count = 0;
    for (const seq_node *each = arguments; each && each->kind && count < MOST_SHOWN_PARAMETERS;
         each = &c->nodes[each->next]) {
        seq_type type = apparent_type(c, each);
        seq_text_add(line, count ? ", " : "(");
        if (each->kind == SEQ_NODE_NAME)
            seq_text_add(line, each->word->text);
        else
            seq_text_format(line, "%c", (char)('a' + count));
        seq_text_format(line, ": %s", seq_type_name(type ? type : SEQ_TYPE_NUMBER));
        count++;
    }
    seq_text_add(line, count ? ")" : "");
}

static void explain_declaration(seq_checker *c, const seq_word *word, seq_word_space space,
                                uint32_t kinds, const seq_node *arguments)
{
    char bytes[256];
    seq_text line = {.at = bytes, .capacity = sizeof bytes};
    add_apparent_parameters(c, &line, arguments);
    const char *parameters = seq_text_string(&line);
    if (space == SEQ_PROPERTIES)
        seq_explain(c->unit, SEQ_NO_INDEX, "to give it to every object, add: property %s = 0",
                    word->text);
    else if (space == SEQ_EVENTS)
        seq_explain(c->unit, SEQ_NO_INDEX, "to declare it, add: event %s%s", word->text,
                    parameters);
    else if (space == SEQ_CALLABLES && kinds >> SEQ_KIND_FUNCTION & 1 && c->setting == SEQ_IN_TASK)
        seq_explain(c->unit, SEQ_NO_INDEX, "if the host provides it, add: extern %s%s%s",
                    word->text, parameters, kinds >> SEQ_KIND_FORMULA & 1 ? " -> number" : "");
}

/* How what a name does stand for is used. */
static void explain_use(seq_checker *c, const seq_word *word, uint32_t symbol)
{
    const seq_symbol *found = &c->program->symbols.at[symbol];
    const char *before = "", *after = "";
    if (seq_symbol_is_progress(c->program, symbol)) {
        seq_explain(c->unit, found->place, "'%s' is a clip, played as 'tween %s%s to 1'",
                    word->text, found->kind == SEQ_KIND_PROPERTY ? "OBJECT." : "", word->text);
        return;
    }
    if (found->kind == SEQ_KIND_PROPERTY)
        before = "OBJECT.";
    else if (found->kind == SEQ_KIND_EVENT)
        before = "emit ";
    else if (found->kind == SEQ_KIND_FORMULA || (found->kind == SEQ_KIND_FUNCTION && found->type))
        after = "(...)";
    else if (found->kind > SEQ_KIND_FORMULA)
        before = "call ";
    seq_explain(c->unit, found->place, "'%s' is %s, used as '%s%s%s'", word->text,
                seq_kind_phrase(found->kind), before, word->text, after);
}

static const char *describe_sought(seq_word_space space, uint32_t kinds)
{
    static const char *const nouns[] = {"value", "property", "event"};
    if (space != SEQ_CALLABLES)
        return nouns[space];
    if (kinds == 1U << SEQ_KIND_POOL)
        return "pool";
    return kinds >> SEQ_KIND_FORMULA & 1 ? "function" : "sequence or extern";
}

void seq_complain_of_name(seq_checker *c, const seq_node *name, seq_word_space space,
                          uint32_t kinds, const seq_node *arguments)
{
    seq_word *word = name->word;
    uint32_t other = word->symbol[space];
    if (c->unit->halted || (word->excused && other == SEQ_NO_INDEX))
        return;
    word->excused = true;
    seq_complain(c->unit, seq_word_extent(name), "there is no %s '%s'",
                 describe_sought(space, kinds), word->text);
    for (int i = 0; i < SEQ_NAMESPACE_COUNT && other == SEQ_NO_INDEX; i++)
        other = word->symbol[i];
    seq_guess guess = guess_name(c, word, space, kinds);
    guess_foreign(&guess, name, space);
    if (other != SEQ_NO_INDEX && space != SEQ_PROPERTIES) {
        explain_use(c, word, other);
    } else if (word->builtin && (space == SEQ_VALUES || space == SEQ_CALLABLES)) {
        seq_explain(c->unit, SEQ_NO_INDEX, "'%s' is a built-in function, used as '%s(...)'",
                    word->text, word->text);
    } else {
        /* A host's functions often have names much like each other. */
        if (!seq_suggest(c->unit, &guess) || (space == SEQ_CALLABLES && guess.distance > 1))
            explain_declaration(c, word, space, kinds, arguments);
    }
}
