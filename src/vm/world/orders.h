/* Checks the clauses of an action, from a script or the host, and makes its order for the motion
 * layer. */
#ifndef SEQ_VM_ORDERS_H
#define SEQ_VM_ORDERS_H

#include "vm/world/properties.h"

/* An action's clauses as they were given, by a script or by the host. */
typedef struct seq_clauses {
    uint32_t object, property, clock;
    uint32_t parts, from_parts;
    seq_cell goal, from; /* A rotation's are Euler degrees. */
    double time;         /* It is a duration, a speed or a lag. */
    double delay, rate, timescale;
    uint64_t ease;
    bool by, speed, yoyo;
    bool lacks_goal; /* It has only `from`, and goes where the property is headed. */
} seq_clauses;

/* Likewise the clauses that give it a shape. */
typedef struct seq_shape_clauses {
    seq_shape_spec spec; /* Its target, seed and swings are left to be found from the rest. */
    uint64_t target;     /* The id of the object that it follows. */
    double count;        /* The number after `shake` or `punch`. */
    uint32_t channel;    /* A shake draws its seed from this one's stream. */
} seq_shape_clauses;

/* Makes the order of an action that has no clauses but these. Like the next, it may give the order
 * a shape, so the caller must see that an action owns it, or discard it. */
seq_status seq_order_make(seq_vm *vm, const seq_clauses *clauses, seq_order *order);
/* For a path, the caller then fills in seq_order_points, and has seq_order_check_path check them.
 */
seq_status seq_order_make_shaped(seq_vm *vm, const seq_clauses *clauses,
                                 const seq_shape_clauses *shape, seq_order *order);
/* Discards the order if one of its `count` points is not finite. */
seq_status seq_order_check_path(seq_vm *vm, const seq_order *order, uint32_t count);

#endif
