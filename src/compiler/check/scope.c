/* What names stand for: locals, top-level symbols, states and easings. */
#include "compiler/check/checker.h"

#include "base/curve.h"

uint32_t seq_scope_open(seq_checker *c)
{
    uint32_t outer = c->scope;
    c->scope = c->facts->locals.count;
    return outer;
}

static bool is_in_this_block(const seq_checker *c, uint32_t local)
{
    return local != SEQ_NO_INDEX && local >= c->scope;
}

void seq_scope_close(seq_checker *c, uint32_t outer, seq_offset end)
{
    while (is_in_this_block(c, c->innermost)) {
        seq_local *local = &c->facts->locals.at[c->innermost];
        local->word->local = local->hidden;
        local->ends_at = end;
        c->innermost = local->outer;
    }
    c->scope = outer;
}

uint32_t seq_scope_bind(seq_checker *c, seq_word *word, seq_offset place, seq_local_role role,
                        seq_typed typed)
{
    if (!word)
        return SEQ_NO_INDEX;
    seq_local local = {.typed = typed,
                       .word = word,
                       .place = place,
                       .ends_at = SEQ_NO_INDEX,
                       .outer = c->innermost,
                       .hidden = word->local,
                       .frame = c->context.frame,
                       .role = role,
                       .is_shared = c->context.kind == SEQ_BODY_MACHINE};
    if (!seq_unit_push(c->unit, c->facts->locals, local))
        return SEQ_NO_INDEX;
    return c->innermost = word->local = c->facts->locals.count - 1;
}

void seq_complain_of_twin(seq_checker *c, const seq_node *name, seq_offset earlier)
{
    if (earlier == SEQ_NO_INDEX) {
        seq_complain(c->unit, name->at, "'%s' is built in, and cannot be declared again",
                     name->word->text);
        return;
    }
    seq_complain(c->unit, name->at, "'%s' is already declared", name->word->text);
    seq_explain(c->unit, earlier, "it was declared here");
}

void seq_scope_declare(seq_checker *c, const seq_node *name, seq_local_role role, seq_typed typed)
{
    uint32_t twin = name->word->local;
    if (role != SEQ_LOCAL_HEARD && is_in_this_block(c, twin))
        seq_complain_of_twin(c, name, c->facts->locals.at[twin].place);
    uint32_t local = seq_scope_bind(c, name->word, name->at.start, role, typed);
    seq_fact_for(c, name)->type = typed.type;
    if (local != SEQ_NO_INDEX)
        seq_note_meaning(c, name, SEQ_MEANS_LOCAL, local);
}

/* In lower case, and without underscores; false if it is too long to be an easing's. */
static bool plain_easing_name(const char *name, char plain[SEQ_LONGEST_EASING_NAME])
{
    for (size_t size = 0; size < SEQ_LONGEST_EASING_NAME; name++) {
        if (*name != '_')
            plain[size++] = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        if (!*name)
            return true;
    }
    return false;
}

bool seq_easing_names_match(const char *written, const char *name)
{
    char plain[SEQ_LONGEST_EASING_NAME], known[SEQ_LONGEST_EASING_NAME];
    return plain_easing_name(written, plain) && plain_easing_name(name, known) &&
           !strcmp(strncmp(plain, "ease", 4) ? plain : plain + 4, known);
}

bool seq_word_is_easing(seq_word *word)
{
    for (seq_ease ease = SEQ_LINEAR; ease < SEQ_EASE_COUNT && !word->ease; ease++)
        if (seq_easing_names_match(word->text, seq_ease_name(ease)))
            word->ease = (uint8_t)(ease + 1);
    return word->ease;
}

bool seq_is_free_name(const seq_node *node, const char *name)
{
    return node->kind == SEQ_NODE_NAME && node->word->local == SEQ_NO_INDEX &&
           node->word->symbol[SEQ_VALUES] == SEQ_NO_INDEX && !strcmp(node->word->text, name);
}

uint32_t seq_scope_find(seq_checker *c, const seq_node *name, seq_word_space space, uint32_t kinds,
                        const seq_node *arguments)
{
    uint32_t symbol = name->word->symbol[space];
    if (symbol == SEQ_NO_INDEX || !(kinds >> c->program->symbols.at[symbol].kind & 1)) {
        seq_complain_of_name(c, name, space, kinds, arguments);
        return SEQ_NO_INDEX;
    }
    seq_note_meaning(c, name, SEQ_MEANS_SYMBOL, symbol);
    if (c->setting != SEQ_IN_ORDER || c->facts->entities.at[symbol].is_ready)
        return symbol;
    seq_complain(c->unit, seq_word_extent(name),
                 "'%s' is not declared yet; an initial value or a 'let' function may use only "
                 "earlier declarations",
                 name->word->text);
    seq_explain(c->unit, c->program->symbols.at[symbol].place, "it is declared here");
    return SEQ_NO_INDEX;
}

seq_word *seq_state_word(seq_checker *c, uint32_t machine, const seq_word *name)
{
    uintptr_t address = (uintptr_t)name;
    unsigned char key[1 + sizeof machine + sizeof address] = {SEQ_KEY_STATE};
    memcpy(key + 1, &machine, sizeof machine);
    memcpy(key + 1 + sizeof machine, &address, sizeof address);
    return seq_unit_word(c->unit, key, sizeof key);
}

uint32_t seq_scope_find_state(seq_checker *c, uint32_t machine, const seq_node *name)
{
    const seq_word *word = seq_state_word(c, machine, name->word);
    if (word && word->symbol[SEQ_VALUES] != SEQ_NO_INDEX) {
        seq_note_meaning(c, name, SEQ_MEANS_SYMBOL, word->symbol[SEQ_VALUES]);
        return word->symbol[SEQ_VALUES];
    }
    if (c->unit->halted || name->word->excused)
        return SEQ_NO_INDEX;
    const seq_entity *entities = c->facts->entities.at;
    uint32_t first = seq_program_first_state(c->program, machine);
    seq_guess guess = {.typed = name->word->text};
    for (uint32_t i = 0; i < c->program->symbols.at[machine].state_count; i++)
        if (c->unit->errors < SEQ_MAX_MESSAGES)
            seq_guess_try(&guess, entities[first + i].word->text);
    seq_complain(c->unit, seq_word_extent(name), "'%s' has no state '%s'",
                 entities[machine].word->text, name->word->text);
    seq_suggest(c->unit, &guess);
    return SEQ_NO_INDEX;
}
