/* Strings, each kept once, so that equal strings have equal ids. Each has a block of its own, which
 * never moves while the host holds it. */
#include "vm/world/strings.h"

enum { STRING_OVERHEAD = 64 };

/* A text that is a string of the VM's, with more bytes behind it. */
typedef struct extended_text {
    const char *prefix, *suffix;
    size_t prefix_size, size;
    uint64_t hash;
} extended_text;

static extended_text text_extended(const seq_vm *vm, uint32_t prefix, const char *suffix,
                                   size_t size)
{
    size_t prefix_size = prefix ? vm->strings.at[prefix].size : 0;
    return (extended_text){
        seq_string_text(vm, prefix), suffix, prefix_size, prefix_size + size,
        seq_hash(prefix ? vm->strings.at[prefix].hash : SEQ_HASH_START, suffix, size)};
}

static bool string_holds(const seq_interned *string, const extended_text *text)
{
    return string->size == text->size &&
           !memcmp(string->text + text->prefix_size, text->suffix,
                   text->size - text->prefix_size) &&
           !memcmp(string->text, text->prefix, text->prefix_size);
}

static uint32_t string_holding(const seq_vm *vm, const extended_text *text)
{
    uint32_t string = seq_map_get(&vm->names, (seq_key){text->hash, SEQ_NS_HASH});
    while (string && !string_holds(&vm->strings.at[string], text))
        string = vm->strings.at[string].next_alike;
    return string;
}

uint32_t seq_string_find(const seq_vm *vm, const char *text, size_t size)
{
    extended_text whole = text_extended(vm, 0, text, size);
    return string_holding(vm, &whole);
}

seq_status seq_string_intern(seq_vm *vm, const char *text, uint32_t *string)
{
    return seq_string_extend(vm, 0, text, strlen(text), string);
}

seq_status seq_string_extend(seq_vm *vm, uint32_t prefix, const char *suffix, size_t suffix_size,
                             uint32_t *string)
{
    extended_text text = text_extended(vm, prefix, suffix, suffix_size);
    size_t size = text.size;
    seq_key key = {text.hash, SEQ_NS_HASH};
    *string = string_holding(vm, &text);
    if (*string || !size)
        return SEQ_OK;
    char *copy = size < UINT32_MAX && seq_slab_reserve(SEQ_MEMORY(vm), vm->strings, 1U) &&
                         seq_map_reserve(SEQ_MEMORY(vm), &vm->names, 1)
                     ? seq_alloc(SEQ_MEMORY(vm), size + 1)
                     : NULL;
    if (!copy)
        return SEQ_ERR_MEMORY;
    memcpy(copy, text.prefix, text.prefix_size);
    memcpy(copy + text.prefix_size, suffix, suffix_size);
    copy[size] = '\0';
    *string = seq_slab_take(vm->strings);
    vm->strings.at[*string] = (seq_interned){.text = copy,
                                             .size = (uint32_t)size,
                                             .next_alike = seq_map_get(&vm->names, key),
                                             .hash = key.wide};
    seq_map_set(&vm->names, key, *string);
    vm->collectable_bytes += size + STRING_OVERHEAD;
    return SEQ_OK;
}

seq_status seq_name_intern(seq_vm *vm, const char *text, uint32_t *string)
{
    SEQ_TRY(seq_string_intern(vm, text, string));
    return seq_map_reserve(SEQ_MEMORY(vm), &vm->names, 3) ? SEQ_OK : SEQ_ERR_MEMORY;
}

uint64_t seq_string_id(const seq_vm *vm, uint32_t string)
{
    return string ? seq_id_make(vm, SEQ_ID_STRING, string, 0) : 0;
}

uint32_t seq_string_resolve(const seq_vm *vm, uint64_t id)
{
    uint32_t string = seq_id_index(id, SEQ_ID_STRING);
    return string < vm->strings.count && !seq_id_generation(vm, id) && vm->strings.at[string].text
               ? string
               : 0;
}

const char *seq_string_text(const seq_vm *vm, uint32_t string)
{
    return string ? vm->strings.at[string].text : "";
}

static void string_free(seq_vm *vm, uint32_t index)
{
    seq_interned *strings = vm->strings.at, *string = &strings[index];
    seq_key key = {string->hash, SEQ_NS_HASH};
    uint32_t before = seq_map_get(&vm->names, key);
    if (before == index) {
        seq_map_set(&vm->names, key, string->next_alike);
    } else {
        while (strings[before].next_alike != index)
            before = strings[before].next_alike;
        strings[before].next_alike = string->next_alike;
    }
    vm->collectable_bytes -= string->size + (size_t)STRING_OVERHEAD;
    seq_free(SEQ_MEMORY(vm), string->text, string->size + (size_t)1);
    string->text = NULL;
    seq_slab_give(vm->strings, index);
}

void seq_strings_sweep(seq_vm *vm)
{
    for (uint32_t i = 1; i < vm->strings.count; i++) {
        seq_interned *string = &vm->strings.at[i];
        if (string->text && !string->marked && !string->pinned)
            string_free(vm, i);
        string->marked = false;
    }
}
