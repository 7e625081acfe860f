/* Copying a VM. */
#include "base/maths.h"
#include "busy.h"
#include "host.h"
#include "vm/state.h"

static uint64_t play_on(seq_vm *vm, busy_record *record, uint64_t dice, int frames)
{
    record->hash = 0;
    for (int frame = 0; frame < frames; frame++) {
        seq_step(vm, 0.037);
        record->hash ^= host_hash(vm);
        busy_meddle(vm, record, seq_random_next(&dice));
    }
    return record->hash;
}

START_TEST(a_restored_vm_goes_on_bit_for_bit)
{
    test_heap other_heap = {0};
    seq_vm *vm = host_open(busy_script, &(seq_vm_options){.seed = (uint64_t)_i});
    seq_vm *saved = seq_vm_create(
        NULL, &(seq_vm_options){.allocator = test_allocator(&other_heap), .portable = true});
    busy_record record = {0};
    busy_bind(vm, &record);
    seq_start(vm, "main", NULL);
    for (uint64_t round = 0; round < 20; round++) {
        assert_ok(seq_vm_copy(saved, vm));
        uint64_t first = play_on(vm, &record, round, 50);
        /* What the saved one never had must go. */
        seq_fade(vm, seq_object_create(vm, "extra"),
                 (seq_tween){.seconds = 9, .channel = seq_channel_create(vm, "more")});
        assert_ok(seq_vm_copy(vm, saved));
        ck_assert(!seq_find(vm, "extra").id && !seq_channel_find(vm, "more").id);
        ck_assert_uint_eq(play_on(vm, &record, round, 50), first);
        ck_assert_uint_eq(play_on(saved, &record, round, 50), first);
    }
    ck_assert_msg(!host.messages.errors, "%.2000s", host.messages.rendered);
    seq_vm_destroy(saved);
    ck_assert_uint_eq(other_heap.blocks, 0);
}
END_TEST

START_TEST(a_rewind_reaches_the_hosts_fields_and_allocates_nothing)
{
    seq_vm *vm = host_open(NULL, NULL),
           *saved = seq_vm_create(NULL, &(seq_vm_options){.allocator = test_allocator(&host.heap)});
    seq_object box = seq_object_create(vm, "box");
    float alpha = 0;
    size_t calls = 0;
    seq_bind_fields(vm, box, &(seq_fields){.opacity = &alpha});
    seq_step(vm, 1);
    for (int round = 0; round < 5; round++) {
        calls = host.heap.calls;
        seq_vm_copy(saved, vm);
        seq_fade(vm, box, (seq_tween){.seconds = 1});
        seq_step(vm, 2);
        ck_assert_float_eq(alpha, 0);
        seq_vm_copy(vm, saved);
        seq_step(vm, 0);
        ck_assert(alpha == 1 && seq_now(vm) == SEQ_SECOND);
    }
    ck_assert_uint_eq(host.heap.calls, calls);
    seq_vm_destroy(saved);
}
END_TEST

Suite *rollback_suite(void)
{
    Suite *suite = HOST_SUITE("rollback", a_rewind_reaches_the_hosts_fields_and_allocates_nothing);
    host_add_loop(suite, a_restored_vm_goes_on_bit_for_bit, 5);
    return suite;
}
