/* Checks the clauses of an action, from a script or the host, and makes its order for the motion
 * layer. */
#ifndef SEQ_VM_ORDERS_H
#define SEQ_VM_ORDERS_H

#include "vm/world/properties.h"

/* An action's clauses as they were given, by a script or by the host. */
typedef struct seq_clauses {
    uint32_t object, property, clock;
    uint32_t channel; /* whose random stream a shake draws on */
    uint32_t parts, from_parts;
    seq_cell goal, from; /* Euler degrees for a rotation */
    double time, delay, rate, timescale;
    uint64_t ease;
    bool by, speed, yoyo;
} seq_clauses;

/* Likewise those that bend it. */
typedef struct seq_curl {
    seq_bend_kind kind;
    seq_cell arc, point;
    uint64_t target;
    bool follows;
    double count;
    uint32_t via_count;
} seq_curl;

seq_status seq_order_make(seq_vm *vm, const seq_clauses *clauses, seq_order *order);
/* The caller then fills in the via points, and has seq_order_check_via check them. */
seq_status seq_order_bend(seq_vm *vm, const seq_clauses *clauses, const seq_curl *curl,
                          seq_order *order);
seq_status seq_order_check_via(seq_vm *vm, seq_order *order);

#endif
