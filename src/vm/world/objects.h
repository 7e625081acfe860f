/* Objects: their ids, their names, and what hangs on them. Their properties are in the motion
 * layer, which numbers them in the same way. */
#ifndef SEQ_VM_WORLD_OBJECTS_H
#define SEQ_VM_WORLD_OBJECTS_H

#include "vm/world/strings.h"

typedef enum seq_origin {
    SEQ_FROM_HOST,
    SEQ_DECLARED,
    SEQ_NEWLY_DECLARED, /* by the present program, and not the one before */
    SEQ_ONCE_DECLARED,  /* the reverse, during a load */
} seq_origin;

enum { SEQ_MOST_COPY_NUMBER = (1 << 29) - 1 };

/* Row 0 stands for `nobody`, and for events that are sent plainly. */
typedef struct seq_object_record {
    seq_label label;
    unsigned origin : 3; /* seq_origin */
    /* A copy has its original's label and this number, as in `spark#3`, and is not found by name.
     */
    unsigned copy_number : 29;
    uint32_t next_free;
    uint32_t first_bound; /* a ring of the cleanups of the tasks that end with the object */
    uint32_t newest_pool;
    /* These belong to the row, and outlast its object; behaviour/listeners.c explains them. */
    uint32_t first_audience, remote_audience_count;
} seq_object_record;

/* 0 unless it is alive. */
SEQ_INLINE uint32_t seq_object_resolve(const seq_vm *vm, uint64_t id)
{
    uint32_t object = seq_id_index(id, SEQ_ID_OBJECT), generation = seq_id_generation(vm, id);
    return object < vm->objects.count && generation % 2 &&
                   seq_object_generation(&vm->motion, object) == generation
               ? object
               : 0;
}

/* The id of the row's present object or, if that is dead, its last. */
SEQ_INLINE seq_object seq_object_id(const seq_vm *vm, uint32_t object)
{
    uint32_t generation = seq_object_generation(&vm->motion, object);
    return (seq_object){object ? seq_id_make(vm, SEQ_ID_OBJECT, object, (generation - 1) | 1) : 0};
}

/* Also finds a dead object, until its row is taken. */
uint32_t seq_object_recall(const seq_vm *vm, uint64_t id);
seq_status seq_objects_make_room(seq_vm *vm, uint32_t more);
uint32_t seq_object_make(seq_vm *vm, seq_label label);
/* Ends the life of an object that has no actions left. `last` is where it was before they ended. */
void seq_object_remove(seq_vm *vm, uint32_t object, seq_cell last);
/* Frees the name of a dead object of the host's. */
void seq_object_unname(seq_vm *vm, uint32_t object);
/* Likewise, and its row unless tasks are still bound to it. */
void seq_object_forget(seq_vm *vm, uint32_t object);
/* Frees the row of a dead object of the host's. A declared object keeps its row and its name. */
void seq_object_recycle(seq_vm *vm, uint32_t object);

#endif
