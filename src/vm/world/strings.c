/* Strings, each kept once, so that equal strings have equal ids. Each has a block of its own, which
 * never moves while the host holds it. */
#include "vm/vm.h"

enum { STRING_OVERHEAD = 64, LEAST_STRING_BYTES = 1 << 16 };

static uint32_t string_with_hash(const seq_vm *vm, const char *text, size_t size, uint64_t hash)
{
    uint32_t string = seq_map_get(&vm->names, (seq_key){hash, SEQ_NS_HASH});
    while (string && (vm->strings.at[string].size != size ||
                      memcmp(vm->strings.at[string].text, text, size) != 0))
        string = vm->strings.at[string].next;
    return string;
}

uint32_t seq_string_find(const seq_vm *vm, const char *text, size_t size)
{
    return string_with_hash(vm, text, size, seq_hash(SEQ_HASH_START, text, size));
}

seq_status seq_string_intern(seq_vm *vm, const char *text, uint32_t *string)
{
    size_t size = strlen(text);
    seq_key key = {seq_hash(SEQ_HASH_START, text, size), SEQ_NS_HASH};
    *string = string_with_hash(vm, text, size, key.wide);
    if (*string || !size)
        return SEQ_OK;
    char *copy = size < UINT32_MAX && seq_slab_reserve(SEQ_MEMORY(vm), vm->strings, 1U) &&
                         seq_map_reserve(SEQ_MEMORY(vm), &vm->names, 1)
                     ? seq_alloc(SEQ_MEMORY(vm), size + 1)
                     : NULL;
    if (!copy)
        return SEQ_ERR_MEMORY;
    memcpy(copy, text, size + 1);
    *string = seq_slab_take(vm->strings);
    vm->strings.at[*string] = (seq_interned){.text = copy,
                                             .size = (uint32_t)size,
                                             .next = seq_map_get(&vm->names, key),
                                             .hash = key.wide};
    seq_map_set(&vm->names, key, *string);
    vm->string_bytes += size + STRING_OVERHEAD;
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
        seq_map_set(&vm->names, key, string->next);
    } else {
        while (strings[before].next != index)
            before = strings[before].next;
        strings[before].next = string->next;
    }
    vm->string_bytes -= string->size + (size_t)STRING_OVERHEAD;
    seq_free(SEQ_MEMORY(vm), string->text, string->size + (size_t)1);
    string->text = NULL;
    seq_slab_give(vm->strings, index);
}

/* Slots have no tags, so whatever looks like a string's id keeps it. Gives the places searched. */
static size_t strings_mark(seq_vm *vm)
{
    const seq_motion *m = &vm->motion;
    seq_interned *strings = vm->strings.at;
    size_t places = (size_t)vm->store.words.count + vm->globals.count + vm->requests.count +
                    vm->objects.count + vm->channels.count;
    for (uint32_t i = 0; i < vm->store.words.count; i++) {
        uint64_t word;
        memcpy(&word, vm->store.words.at + i, sizeof word);
        strings[seq_string_resolve(vm, word)].marked = true;
    }
    for (uint32_t i = 0; i < vm->globals.count; i++)
        strings[seq_string_resolve(vm, vm->globals.at[i].bits)].marked = true;
    for (uint32_t i = 0; i < vm->requests.count; i++)
        strings[seq_string_resolve(vm, vm->requests.at[i].source)].marked = true;
    for (uint32_t i = 0; i < vm->objects.count; i++)
        strings[vm->objects.at[i].label.string].marked = true;
    for (uint32_t i = 0; i < vm->channels.count; i++)
        strings[vm->channels.at[i].label.string].marked = true;
    for (uint32_t p = 0; p < vm->properties.count; p++) {
        if (vm->properties.at[p].type != SEQ_TYPE_STRING)
            continue;
        strings[seq_string_resolve(vm, seq_cell_bits(m->columns.at[p].initial))].marked = true;
        for (uint32_t object = 1; object < m->object_count; object++)
            strings[seq_string_resolve(vm, seq_cell_bits(*seq_cell_of(m, object, p)))].marked =
                true;
        places += m->object_count;
    }
    return places;
}

void seq_strings_sweep(seq_vm *vm)
{
    size_t places = strings_mark(vm);
    for (uint32_t i = 1; i < vm->strings.count; i++) {
        seq_interned *string = &vm->strings.at[i];
        if (string->text && !string->marked && !string->pinned)
            string_free(vm, i);
        string->marked = false;
    }
    vm->string_bytes_allowed = 2 * vm->string_bytes + 2 * places + LEAST_STRING_BYTES;
}
