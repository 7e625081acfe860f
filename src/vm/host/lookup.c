/* Finding things by the names that the host gives, and explaining why one was not found. */
#include "vm/host/lookup.h"

#include "base/guess.h"

/* What the host may ask for by name. Other kinds have no word here. */
static const char *const kind_words[] = {[SEQ_KIND_PROPERTY] = "property",
                                         [SEQ_KIND_LET] = "let",
                                         [SEQ_KIND_VAR] = "var",
                                         [SEQ_KIND_OBJECT] = "object",
                                         [SEQ_KIND_GROUP] = "group",
                                         [SEQ_KIND_CHANNEL] = "channel",
                                         [SEQ_KIND_EVENT] = "event",
                                         [SEQ_KIND_FUNCTION] = "extern",
                                         [SEQ_KIND_ACTION] = "extern action",
                                         [SEQ_KIND_SEQUENCE] = "sequence",
                                         [SEQ_KIND_BRAIN] = "brain",
                                         [SEQ_KIND_POOL] = "pool",
                                         [SEQ_KIND_STATE] = "state"};

static const char *kind_word(uint32_t kind)
{
    return kind < SEQ_COUNT(kind_words) ? kind_words[kind] : NULL;
}

#define EVERY_KIND UINT32_MAX

seq_status seq_refuse_name(seq_vm *vm, seq_kinds kinds, const char *name)
{
    char wanted[96] = "";
    seq_text text = {.at = wanted, .capacity = sizeof wanted};
    if (!name)
        return seq_refuse(vm, SEQ_ERR_NAME, "the name is NULL");
    for (seq_kinds left = kinds == EVERY_KIND ? 0 : kinds; left; left &= left - 1)
        seq_text_format(&text, "%s%s",
                        !text.size          ? ""
                        : left & (left - 1) ? ", "
                                            : " or ",
                        kind_word(seq_lowest_bit(left)));
    vm->own.host->refusals.missing = name;
    vm->own.host->refusals.missing_kinds = kinds;
    vm->own.host->refusals.missing_owner = 0;
    return seq_refuse(vm, SEQ_ERR_NAME, "there is no %s named '%.100s'",
                      text.size ? wanted : "declaration", name);
}

/* The host's own objects, channels and properties have no symbols. */
static void guess_among_labels(const seq_vm *vm, seq_kinds kinds, seq_guess *guess)
{
    for (uint32_t i = 1; kinds & SEQ_KIND_BIT(OBJECT) && i < vm->objects.count; i++)
        if (!vm->objects.at[i].label.member && seq_alive(vm, seq_object_id(vm, i)))
            seq_guess_try(guess, seq_string_text(vm, vm->objects.at[i].label.string));
    for (uint32_t i = 0; kinds & SEQ_KIND_BIT(CHANNEL) && i < vm->channels.count; i++)
        if (vm->channels.at[i].life == SEQ_CHANNEL_ALIVE)
            seq_guess_try(guess, seq_string_text(vm, vm->channels.at[i].label.string));
    for (uint32_t i = 0; kinds & SEQ_KIND_BIT(PROPERTY) && i < vm->properties.count; i++)
        seq_guess_try(guess, seq_string_text(vm, vm->properties.at[i].name));
}

void seq_lookup_add_hint(const seq_vm *vm, seq_text *text)
{
    const seq_refusals *asked = &vm->own.host->refusals;
    /* Of "cards[3]", only the array's name is looked for. */
    char stem[64] = "";
    size_t stem_size = strcspn(asked->missing, "[");
    seq_text_add_bytes(&(seq_text){.at = stem, .capacity = sizeof stem}, asked->missing, stem_size);
    seq_guess guess = {.typed = stem};
    const char *other_kind = NULL;
    for (uint32_t i = 0; i < vm->program->symbols.count; i++) {
        const seq_symbol *symbol = seq_symbol_at(vm, i);
        if (!kind_word(symbol->kind))
            continue;
        bool is_same = !strcmp(seq_symbol_name(vm, i), stem);
        bool is_wanted = asked->missing_kinds >> symbol->kind & 1 &&
                         (!asked->missing_owner || symbol->owner == asked->missing_owner);
        if (is_same && is_wanted && seq_symbol_is_array(symbol)) {
            seq_text_format(text, "; the array '%s' has %u members, named like '%s[0]'", stem,
                            symbol->count, stem);
            return;
        }
        if (is_wanted)
            seq_guess_try(&guess, seq_symbol_name(vm, i));
        else if (is_same && !asked->missing_owner)
            other_kind = kind_word(symbol->kind);
    }
    guess_among_labels(vm, asked->missing_kinds, &guess);
    if (other_kind)
        seq_text_format(text, "; that is the name of %s %s",
                        strchr("aeiou", *other_kind) ? "an" : "a", other_kind);
    else if (guess.best)
        seq_text_format(text, "; did you mean '%s%s'?", guess.best, asked->missing + stem_size);
}

/* All the kinds of one call are listed under the same space. */
static seq_namespace space_of_kinds(seq_kinds kinds)
{
    if (kinds & SEQ_KIND_BIT(VAR))
        return SEQ_NS_VALUE;
    return kinds & SEQ_KIND_BIT(EVENT) ? SEQ_NS_EVENT : SEQ_NS_CALLABLE;
}

static bool symbol_by_string(const seq_vm *vm, uint32_t string, seq_kinds kinds, uint32_t *symbol)
{
    *symbol = seq_named(vm, space_of_kinds(kinds), string);
    return *symbol && kinds >> seq_symbol_at(vm, *symbol)->kind & 1;
}

seq_status seq_symbol_by_text(seq_vm *vm, const char *name, seq_kinds kinds, uint32_t *symbol)
{
    return name && symbol_by_string(vm, seq_string_find(vm, name, strlen(name)), kinds, symbol)
               ? SEQ_OK
               : seq_refuse_name(vm, kinds, name);
}

static seq_status name_require(seq_vm *vm, seq_name name, uint32_t *string)
{
    if ((*string = seq_string_resolve(vm, name.id)))
        return SEQ_OK;
    return name.id ? seq_refuse(vm, SEQ_ERR_STALE, "the name belongs to another VM")
                   : seq_refuse(vm, SEQ_ERR_NAME, "the name is zero, as after a failed lookup");
}

seq_status seq_symbol_by_name(seq_vm *vm, seq_name name, seq_kinds kinds, uint32_t *symbol)
{
    uint32_t string = 0;
    SEQ_TRY(name_require(vm, name, &string));
    return symbol_by_string(vm, string, kinds, symbol)
               ? SEQ_OK
               : seq_refuse_name(vm, kinds, seq_string_text(vm, string));
}

seq_status seq_state_by_name(seq_vm *vm, uint32_t pool_symbol, seq_name name, uint32_t *symbol)
{
    uint32_t string = 0;
    SEQ_TRY(name_require(vm, name, &string));
    if ((*symbol = seq_named(vm, SEQ_NS_STATE + pool_symbol, string)))
        return SEQ_OK;
    seq_refuse_name(vm, SEQ_KIND_BIT(STATE), seq_string_text(vm, string));
    vm->own.host->refusals.missing_owner = pool_symbol;
    return seq_blame(vm, SEQ_ERR_NAME, "'%s'", seq_symbol_name(vm, pool_symbol));
}

seq_name seq_name_find(seq_vm *vm, const char *name)
{
    seq_name found = seq_name_of(vm, name);
    if (found.id && vm->strings.at[seq_string_resolve(vm, found.id)].pinned)
        return found;
    seq_record(vm, seq_refuse_name(vm, EVERY_KIND, name));
    return (seq_name){0};
}

seq_status seq_label_claim(seq_vm *vm, const char *name, seq_type type, seq_label *label)
{
    *label = (seq_label){0};
    SEQ_TRY(seq_api_enter(vm));
    if (seq_find_labelled(vm, name, type))
        return seq_refuse(vm, SEQ_ERR_NAME, "another %s is already named '%.100s'",
                          seq_type_name(type), name);
    return name ? seq_name_intern(vm, name, &label->string) : SEQ_OK;
}

seq_status seq_refuse_property(seq_vm *vm, seq_property property)
{
    if (property == SEQ_PARENT)
        return seq_refuse(vm, SEQ_ERR_TYPE, "a parent can only be read and assigned");
    return seq_refuse(vm, SEQ_ERR_STALE, "%s",
                      property == SEQ_NO_PROPERTY
                          ? "the property is SEQ_NO_PROPERTY, as after a failed lookup"
                          : "the property is none of this VM's");
}

seq_status seq_property_parts_require(seq_vm *vm, uint32_t property, uint32_t *parts)
{
    const seq_property_record *record = &vm->properties.at[property];
    *parts = seq_column_parts(&vm->motion, property);
    return *parts ? SEQ_OK
                  : seq_refuse(vm, SEQ_ERR_TYPE, "'%s' holds no numbers; its type is %s",
                               seq_string_text(vm, record->name), seq_type_name(record->type));
}
