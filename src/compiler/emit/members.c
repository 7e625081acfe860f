/* The loop over the members of a group or a list, for `for` and for statements on many objects. */
#include "compiler/emit/emitter.h"

void seq_members_hold(seq_emitter *e, seq_member_loop *loop, seq_term source, seq_frame_mark mark,
                      seq_offset place)
{
    seq_type type = seq_member_type(source.type);
    loop->mark = mark;
    if (source.type == SEQ_TYPE_GROUP) {
        SEQ_CODE(e, WALK, place, .a = seq_code_operand(e, &source));
        e->body.top = mark.top;
        loop->step = SEQ_INSTRUCTION(WALK_NEXT, place, .a = 0);
    } else {
        source = seq_code_temporary(e, source, mark.top, place);
        seq_keep_alive(e, "(list)", source.type, source.operand);
        loop->step = SEQ_INSTRUCTION(LIST_NEXT, place, .type = (uint8_t)type, .d = source.operand);
    }
    loop->step.b = seq_code_temporary(e, seq_number_term(-1), e->body.top, place).operand;
    loop->step.c = seq_code_claim(e, seq_type_slots(type));
    loop->index = seq_term_at(SEQ_TYPE_NUMBER, SEQ_FIXED, loop->step.b);
    loop->member = seq_term_at(type, SEQ_FIXED, loop->step.c);
    seq_keep_alive(e, "(index)", SEQ_TYPE_NUMBER, loop->step.b);
}

void seq_members_begin(seq_emitter *e, seq_member_loop *loop, uint32_t index)
{
    loop->again = e->program->code.count;
    loop->done = SEQ_NO_INDEX;
    seq_code_jump(e, &loop->done, loop->step);
    if (index)
        seq_bind_local(e, index, loop->index);
}

void seq_members_let_go(seq_emitter *e, const seq_member_loop *loop)
{
    seq_frame_release(e, loop->mark);
    if (loop->step.op == SEQ_OP_WALK_NEXT)
        SEQ_CODE(e, WALK_END, loop->step.place, .a = 0);
}

void seq_members_end(seq_emitter *e, seq_member_loop *loop)
{
    SEQ_CODE(e, JUMP, loop->step.place, .a = loop->again);
    seq_code_land(e, loop->done);
    seq_members_let_go(e, loop);
}
