/* Finding audiences. The first few of an object hang on its row, in a chain through their first
 * listeners, so that finding one touches only that object's memory. Any more are remote: they are
 * in the VM's map. The chain outlasts the object, since events that were sent on it still arrive.
 */
#include "vm/behaviour/listeners.h"

#include "vm/world/objects.h"

enum { LONGEST_CHAIN = 6 };

static seq_object_record *audience_row(const seq_vm *vm, uint64_t object)
{
    uint32_t row = seq_id_index(object, SEQ_ID_OBJECT);
    return &vm->objects.at[row < vm->objects.count ? row : 0];
}

static seq_key audience_key(uint32_t event, uint64_t object)
{
    return seq_subject(SEQ_SUBJECT_EVENT, event, object);
}

/* The link of the row's chain that names the audience, or else the empty link at its end. */
SEQ_INLINE uint32_t *chain_find(const seq_vm *vm, uint32_t event, uint64_t object, uint32_t *length)
{
    uint32_t *link = &audience_row(vm, object)->first_audience;
    for (*length = 0; *link; ++*length) {
        seq_listener *first = &seq_cleanup_at(vm, *link)->listener;
        if (first->event == event && first->object == object)
            break;
        link = &first->next_audience;
    }
    return link;
}

static uint32_t remote_find(const seq_vm *vm, uint32_t event, uint64_t object)
{
    return audience_row(vm, object)->remote_audience_count
               ? seq_map_get(&vm->subjects, audience_key(event, object))
               : 0;
}

uint32_t seq_audience_find(const seq_vm *vm, uint32_t event, uint64_t object)
{
    uint32_t length = 0, first = *chain_find(vm, event, object, &length);
    return first ? first : remote_find(vm, event, object);
}

SEQ_INLINE bool listener_join(seq_vm *vm, uint32_t made)
{
    seq_listener *listener = &seq_cleanup_at(vm, made)->listener;
    uint32_t length = 0, *link = chain_find(vm, listener->event, listener->object, &length);
    uint32_t first = *link ? *link : remote_find(vm, listener->event, listener->object);
    bool is_remote = !first && length >= LONGEST_CHAIN;
    if (is_remote && !seq_map_reserve(SEQ_MEMORY(vm), &vm->subjects, 1))
        return false;
    listener->serial = ++vm->listener_serial;
    listener->audience_is_remote = is_remote;
    if (is_remote) {
        seq_map_set(&vm->subjects, audience_key(listener->event, listener->object), made);
        audience_row(vm, listener->object)->remote_audience_count++;
    } else if (!first) {
        *link = made;
    }
    seq_ring_add(vm->cleanups.at, first, made, older, newer);
    seq_cleanup_at(vm, first)->listener.audience_size++;
    return true;
}

bool seq_listener_join(seq_vm *vm, uint32_t cleanup)
{
    return listener_join(vm, cleanup);
}

seq_status seq_listen(seq_vm *vm, uint32_t task, uint32_t event, uint64_t object, uint32_t body)
{
    if (!seq_cleanups_reserve(vm, 1))
        return SEQ_ERR_MEMORY;
    uint32_t made = seq_cleanup_add(vm, task, SEQ_CLEANUP_LISTENER);
    seq_cleanup_at(vm, made)->listener =
        (seq_listener){.object = object, .event = event, .body = body};
    if (listener_join(vm, made))
        return SEQ_OK;
    seq_cleanup_free(vm, seq_cleanup_loosen(vm, task));
    return SEQ_ERR_MEMORY;
}

void seq_unlisten(seq_vm *vm, uint32_t task)
{
    uint32_t leaving = seq_cleanup_loosen(vm, task), length = 0;
    const seq_listener *old = &seq_cleanup_at(vm, leaving)->listener;
    uint32_t *link = chain_find(vm, old->event, old->object, &length);
    uint32_t first = *link ? *link : remote_find(vm, old->event, old->object);
    bool was_first = first == leaving;
    seq_cleanup_at(vm, first)->listener.audience_size--;
    seq_ring_remove(vm->cleanups.at, first, leaving, older, newer);
    if (was_first && first) {
        seq_listener *heir = &seq_cleanup_at(vm, first)->listener;
        heir->audience_size = old->audience_size;
        heir->next_audience = old->next_audience;
        heir->audience_is_remote = old->audience_is_remote;
    }
    if (was_first && old->audience_is_remote) {
        seq_map_set(&vm->subjects, audience_key(old->event, old->object), first);
        audience_row(vm, old->object)->remote_audience_count -= !first;
    } else if (was_first) {
        *link = first ? first : old->next_audience;
    }
    seq_cleanup_free(vm, leaving);
}
