/* Every rule of the verifier: a sound program is damaged in one way, and must be refused for it. */
#include "program/verify.h"
#include "support.h"

static const char script[] =
    "property glow = 0; property offset = (0, 0); property hot = false\n"
    "let gap = 2; var score = 0; var heading = (1, 2, 3); var words = \"text\"\n"
    "let twice(x: number) = x * 2\n"
    "let snappy = bezier(0.2, 0, 0, 1)\n"
    "object hero; object cards[3]; group hand; channel ui; channel lanes[2]\n"
    "event hit(damage: number)\n"
    "extern sound(name: string); extern action ask(question: string) -> number over 1s = 2\n"
    "sequence hop(who: object, height = 1, again = false) {\n"
    "    translate who to (1, 2, 3) over height ease snappy\n"
    "    async { delay height }\n"
    "}\n"
    "sequence show {\n"
    "    score = twice(score) + heading.y + lerp(score, 1, 2)\n"
    "    heading = heading + hero.position\n"
    "    if score == 1 { print score, heading }\n"
    "    hero.glow = score; hero.position += heading\n"
    "    defer { call sound(words) }\n"
    "    parallel { call hop(hero); wait hit(damage) }\n"
    "    let answer = call ask(\"Well?\")\n"
    "    queue lanes[score] { expect answer > 0 }\n"
    "    request body.idle on hero source \"ice\"; release \"ice\" on hero\n"
    "}\n"
    "brain guard(self: object) {\n"
    "    var alarms = 0\n"
    "    state patrol { on hit(damage) { alarms = damage * 3; spawn score = -score; goto alert } "
    "}\n"
    "    state alert { alarms = 0 }\n"
    "}\n"
    "pool body(self: object) { var n = score > 1 ? 1 : 2; state idle { block } }\n";

static seq_program *p;
static test_heap heap;
static test_messages messages;

static void compile_afresh(void)
{
    seq_program_destroy(p);
    seq_compile_options options = {
        .allocator = test_allocator(&heap), .on_message = test_collect, .user = &messages};
    p = seq_compile(script, sizeof script - 1, &options);
    ck_assert_msg(p, "%s", messages.rendered);
}

static void release_program(void)
{
    seq_program_destroy(p);
    p = NULL;
    ck_assert_uint_eq(heap.bytes, 0);
}

static seq_status verify(void)
{
    messages.last[0] = '\0';
    return seq_program_verify(p, (seq_reporter){test_collect, &messages}, "test.seqc");
}

static void assert_verdict(const char *rule, const char *damage)
{
    ck_assert_msg(verify() == (*rule ? SEQ_ERR_SCRIPT : SEQ_OK) &&
                      test_contains(messages.last, rule),
                  "%s gave \"%s\", not \"%s\"", damage, messages.last, rule);
    compile_afresh();
}

#define REFUSED(rule, ...) ((__VA_ARGS__), assert_verdict(rule, #__VA_ARGS__))
#define ACCEPTED(...) REFUSED("", __VA_ARGS__)

static uint32_t named(const char *name)
{
    uint32_t index = 0;
    while (index < p->symbols.count &&
           strcmp(seq_program_string(p, p->symbols.at[index].name), name) != 0)
        index++;
    ck_assert_msg(index < p->symbols.count, "no symbol %s", name);
    return index;
}

static seq_symbol *symbol(const char *name)
{
    return &p->symbols.at[named(name)];
}

static seq_body *body_of(const char *name)
{
    return &p->bodies.at[symbol(name)->body];
}

static seq_body *first_body(seq_body_kind kind)
{
    uint32_t index = 0;
    while (index < p->bodies.count && p->bodies.at[index].kind != kind)
        index++;
    ck_assert_msg(index < p->bodies.count, "no body of kind %d", kind);
    return &p->bodies.at[index];
}

static seq_instruction *op_in(const seq_body *body, seq_op op)
{
    uint32_t pc = body->start;
    while (pc < body->end && p->code.at[pc].op != op)
        pc++;
    ck_assert_msg(pc < body->end, "no op %d", op);
    return &p->code.at[pc];
}

#define SHOW(op) op_in(body_of("show"), SEQ_OP_##op)

static seq_literal *literal(seq_type type)
{
    uint32_t index = 0;
    while (index < p->literals.count && p->literals.at[index].type != type)
        index++;
    ck_assert_uint_lt(index, p->literals.count);
    return &p->literals.at[index];
}

static seq_operand frame(uint32_t slot)
{
    return seq_operand_make(SEQ_SPACE_FRAME, slot);
}

static seq_operand global(uint32_t slot)
{
    return seq_operand_make(SEQ_SPACE_GLOBAL, slot);
}

static seq_operand constant(uint32_t slot)
{
    return seq_operand_make(SEQ_SPACE_CONSTANT, slot);
}

static seq_operand shared(uint32_t slot)
{
    return seq_operand_make(SEQ_SPACE_SHARED, slot);
}

static seq_operand last_global(void)
{
    return global(p->global_slots - 1);
}

static void put_first(const seq_body *body, seq_instruction instruction)
{
    p->code.at[body->start] = instruction;
}

static void put_last(const seq_body *body, seq_op op)
{
    p->code.at[body->end - 1] = (seq_instruction){.op = (uint8_t)op};
}

static void add_properties_up_to(uint32_t total)
{
    seq_symbol glow = *symbol("glow");
    for (uint32_t count = SEQ_PROPERTY_COUNT + 3; count < total; count++)
        ck_assert(seq_array_push(&p->memory, p->symbols, glow));
}

START_TEST(the_program_as_a_whole)
{
    ACCEPTED((void)0);
    REFUSED("built-in symbols", p->symbols.count = SEQ_MAIN_SYMBOL);
    REFUSED("first body", p->bodies.count = 0);
    REFUSED("last string", p->strings.at[p->strings.count - 1] = 'x');
    ACCEPTED(p->global_slots = SEQ_MAX_SLOTS);
    REFUSED("too many globals", p->global_slots = SEQ_MAX_SLOTS + 1);
    ACCEPTED(add_properties_up_to(SEQ_MAX_PROPERTIES));
    REFUSED("16384 properties", add_properties_up_to(SEQ_MAX_PROPERTIES + 1));
    REFUSED("make up the text", p->files.count = 0);
    REFUSED("make up the text", p->files.at[0].size++);
    REFUSED("make up the text", p->files.at[0].start++, p->files.at[0].size--);
    REFUSED("make up the text", p->text.at[p->text.count - 1] = 'x');
    REFUSED("file 0: its name", p->files.at[0].name = p->strings.count);
}
END_TEST

START_TEST(symbols)
{
    REFUSED("kind and type", symbol("gap")->kind = SEQ_KIND_COMMAND + 1);
    REFUSED("kind and type", symbol("gap")->type = SEQ_TYPE_NONE);
    REFUSED("kind and type", symbol("gap")->type = seq_list_of(SEQ_TYPE_CHANNEL) + 1);
    REFUSED("kind and type", symbol("glow")->type = SEQ_TYPE_GROUP);
    REFUSED("kind and type", symbol("hero")->type = SEQ_TYPE_NUMBER);
    REFUSED("kind and type", symbol("hand")->type = SEQ_TYPE_OBJECT);
    REFUSED("kind and type", symbol("ui")->type = SEQ_TYPE_OBJECT);
    REFUSED("kind and type", symbol("hit")->type = SEQ_TYPE_NUMBER);
    REFUSED("kind and type", symbol("sound")->type = seq_list_of(SEQ_TYPE_CHANNEL) + 1);
    REFUSED("no string", symbol("gap")->name = p->strings.count);
    REFUSED("outside the text", symbol("gap")->place = p->text.count);
    REFUSED("built-in", symbol("scale")->type = SEQ_TYPE_NUMBER);
    REFUSED("built-in", symbol("color")->name++);
    REFUSED("built-in", p->symbols.at[SEQ_MAIN_SYMBOL].type = SEQ_TYPE_GROUP);
    REFUSED("wrong space", symbol("heading")->value = last_global());
    REFUSED("wrong space", symbol("score")->value = constant(0));
    REFUSED("wrong space", symbol("hero")->value = SEQ_NO_OPERAND);
    REFUSED("wrong space", symbol("glow")->value = global(0));
    REFUSED("wrong space", symbol("height")->value = frame(0));
    REFUSED("wrong space", symbol("height")->value = constant(p->constants.count));
    REFUSED("wrong owner", symbol("gap")->owner = 0);
    REFUSED("wrong owner", *symbol("hero") = *symbol("x"));
    REFUSED("wrong owner", *symbol("gap") = *symbol("patrol"));
    REFUSED("no parameters", symbol("hero")->count = 2);
    REFUSED("no parameters", symbol("cards")->param_slots = 1);
}
END_TEST

static void rename_gap(const char *name)
{
    symbol("gap")->name = seq_program_add_string(p, name, strlen(name));
}

START_TEST(names)
{
    static char longer_than_the_script[5000];
    memset(longer_than_the_script, 'x', sizeof longer_than_the_script - 1);
    ACCEPTED(rename_gap("Zé_9字"));
    REFUSED("that name", rename_gap(""));
    REFUSED("that name", rename_gap("a,b"));
    REFUSED("that name", rename_gap("a\x1b"));
    REFUSED("that name", rename_gap("a\xc2\x9b"));
    REFUSED("that name", rename_gap("a\xe2\x80\xa8"));
    REFUSED("that name", rename_gap("a\xff"));
    REFUSED("that name", rename_gap(longer_than_the_script));
}
END_TEST

START_TEST(signatures)
{
    REFUSED("do not follow it", symbol("hit")->count = UINT32_MAX);
    REFUSED("do not follow it", symbol("hop")->count++);
    REFUSED("do not follow it", symbol("who")->owner = named("hit"));
    REFUSED("states do not follow", symbol("guard")->state_count++);
    REFUSED("have states", symbol("guard")->state_count = 0);
    REFUSED("have states", symbol("hop")->state_count = 1);
    REFUSED("another width", symbol("hop")->param_slots--);
    REFUSED("without a default", symbol("again")->value = SEQ_NO_OPERAND);
    REFUSED("first parameter", symbol("body")[1].type = SEQ_TYPE_NUMBER);
    REFUSED("no body", symbol("hop")->body = SEQ_NO_INDEX);
    REFUSED("does not exist", symbol("hop")->body = p->bodies.count);
    REFUSED("does not exist", symbol("hit")->body = 0);
    REFUSED("another's", symbol("hop")->body = symbol("twice")->body);
    REFUSED("another's", symbol("alert")->body = symbol("patrol")->body);
    REFUSED("hold its arguments", body_of("hop")->slots = 2);
}
END_TEST

START_TEST(literals_and_items)
{
    REFUSED("global does not exist", literal(SEQ_TYPE_STRING)->global = p->global_slots);
    REFUSED("string does not exist", literal(SEQ_TYPE_STRING)->first = p->strings.count);
    REFUSED("neither", literal(SEQ_TYPE_STRING)->type = SEQ_TYPE_NUMBER);
    REFUSED("neither", literal(SEQ_TYPE_EASE)->kind = SEQ_SAMPLED);
    REFUSED("among the constants", literal(SEQ_TYPE_EASE)->first = p->constants.count - 3);
    REFUSED("x1 and x2", p->constants.at[literal(SEQ_TYPE_EASE)->first].number = 2);
    REFUSED("no type", p->items.at[0].type = SEQ_TYPE_NONE);
    REFUSED("an item lies outside", p->items.at[1].operand = last_global());
    REFUSED("items do not exist", SHOW(PRINT)->a = p->items.count - 1);
    REFUSED("are shared", (SHOW(EXPECT)->a = 0, SHOW(EXPECT)->b = p->items.count));
}
END_TEST

START_TEST(bodies)
{
    REFUSED("wrong kind", first_body(SEQ_BODY_ASYNC)->kind = SEQ_BODY_DEFER + 1);
    REFUSED("wrong kind", first_body(SEQ_BODY_ASYNC)->kind = SEQ_BODY_INIT);
    REFUSED("wrong kind", p->bodies.at[0].kind = SEQ_BODY_COMMAND);
    REFUSED("empty or outside", body_of("hop")->end = body_of("hop")->start);
    REFUSED("empty or outside", body_of("hop")->end = p->code.count + 1);
    ACCEPTED(body_of("hop")->slots = SEQ_MAX_SLOTS);
    REFUSED("too large", body_of("hop")->slots = SEQ_MAX_SLOTS + 1);
    REFUSED("too large", first_body(SEQ_BODY_BRANCH)->slots = 1);
    REFUSED("no captures", first_body(SEQ_BODY_HANDLER)->capture_count = 1);
    REFUSED("captures do not exist", first_body(SEQ_BODY_ASYNC)->first_capture = p->captures.count);
    REFUSED("not its own", p->bodies.at[0].symbol = 0);
    REFUSED("not its own", body_of("hop")->parent = 0);
    REFUSED("not its own", body_of("idle")->parent = symbol("guard")->body);
    REFUSED("not its own", first_body(SEQ_BODY_ASYNC)->kind = SEQ_BODY_SEQUENCE,
            p->bodies.at[op_in(body_of("hop"), SEQ_OP_ASYNC)->a].capture_count = 0);
    REFUSED("do not nest", first_body(SEQ_BODY_ASYNC)->end = body_of("hop")->end + 1);
    REFUSED("do not nest", first_body(SEQ_BODY_ASYNC)->start = body_of("hop")->start);
    REFUSED("leave out", body_of("hop")->start++);
    REFUSED("no instruction starts it",
            *op_in(body_of("hop"), SEQ_OP_ASYNC) = (seq_instruction){.op = SEQ_OP_RETURN});
}
END_TEST

START_TEST(inner_bodies)
{
    REFUSED("does not follow it", SHOW(DEFER)->a = p->bodies.count);
    REFUSED("does not follow it", SHOW(DEFER)->a = SHOW(BRANCH)->a);
    REFUSED("of the wrong kind", SHOW(DEFER)->op = SEQ_OP_ASYNC);
    REFUSED("another parent", first_body(SEQ_BODY_DEFER)->parent = 0);
    REFUSED("another parent or symbol", first_body(SEQ_BODY_DEFER)->symbol = named("hop"));
    REFUSED("the event's values", first_body(SEQ_BODY_HANDLER)->slots = 0);
    REFUSED("a capture lies outside", p->captures.at[0].to = SEQ_MAX_SLOTS);
    REFUSED("a capture lies outside", p->captures.at[0].from = shared(0));
    REFUSED("share captures", p->captures.count = 1, p->bodies.at[SHOW(JOB)->a].first_capture = 0);
}
END_TEST

START_TEST(operands)
{
    REFUSED("no such op", SHOW(ADD)->op = SEQ_OP_END + 1);
    REFUSED("no such op", SHOW(ADD)->type = SEQ_TYPE_LIST + SEQ_TYPE_CHANNEL + 1);
    REFUSED("no such op", SHOW(ADD)->background = 2);
    REFUSED("outside the text", SHOW(ADD)->place = p->text.count);
    REFUSED("unused operand", SHOW(ADD)->d = 1);
    REFUSED("writes to a constant", SHOW(ADD)->a = constant(0));
    REFUSED("writes to a constant", SHOW(WAIT)->c = constant(0));
    REFUSED("writes to a constant", SHOW(APPLY)->a = constant(0));
    ACCEPTED(SHOW(ADD)->b = frame(body_of("show")->slots - 1));
    REFUSED("outside its space", SHOW(ADD)->b = frame(body_of("show")->slots));
    REFUSED("outside its space", SHOW(ADD)->b = constant(p->constants.count));
    REFUSED("outside its space", SHOW(ADD)->b = SEQ_NO_OPERAND);
    ACCEPTED(SHOW(ADD)->a = last_global());
    REFUSED("outside its space", SHOW(VADD)->a = last_global());
    REFUSED("outside its space", SHOW(GET)->a = last_global());
    REFUSED("outside its space", SHOW(CALL)->c = global(p->global_slots - 2));
    REFUSED("outside its space", SHOW(REQUEST)->d = global(p->global_slots - 2));
    REFUSED("outside its space", op_in(body_of("body"), SEQ_OP_POOL)->c = last_global());
    REFUSED("outside its space", op_in(body_of("ask"), SEQ_OP_RESULT)->a = last_global());
    REFUSED("wrong kind of symbol", SHOW(CALL)->b = p->symbols.count);
    REFUSED("wrong kind of symbol", SHOW(CALL)->b = named("twice"));
    REFUSED("wrong kind of symbol", SHOW(CHANNEL_AT)->b = named("ui"));
    REFUSED("wrong kind of symbol", SHOW(FUNCTION)->b = named("ask"));
    REFUSED("action does not exist", op_in(body_of("hop"), SEQ_OP_ACT)->a = p->actions.count);
}
END_TEST

START_TEST(shared_slots)
{
    REFUSED("outside its space", SHOW(ADD)->b = shared(0));
    ACCEPTED(op_in(body_of("patrol"), SEQ_OP_MUL)->b = shared(body_of("guard")->slots - 1));
    REFUSED("outside its space",
            op_in(body_of("patrol"), SEQ_OP_MUL)->b = shared(body_of("guard")->slots));
    REFUSED("outside its space", op_in(body_of("patrol"), SEQ_OP_NEG)->b = shared(0));
}
END_TEST

START_TEST(types_and_modes)
{
    REFUSED("no such mode", SHOW(ADD)->mode = 1);
    REFUSED("no such mode", SHOW(PART)->mode = 3);
    REFUSED("no such mode", SHOW(JOB)->mode = 2);
    REFUSED("no such mode", SHOW(SET)->mode = 4);
    REFUSED("no such mode", SHOW(REQUEST)->mode = 8);
    REFUSED("no such mode", op_in(body_of("hop"), SEQ_OP_DELAY)->mode = SEQ_DELAY_CALL + 1);
    REFUSED("does not suit", SHOW(EQUAL)->type = SEQ_TYPE_NONE);
    REFUSED("does not suit", SHOW(LERP)->type = SEQ_TYPE_STRING);
    REFUSED("does not suit", SHOW(GET)->type = SEQ_TYPE_NUMBER);
    REFUSED("does not suit", SHOW(SET)->type = SEQ_TYPE_BOOL);
    REFUSED("does not suit", SHOW(SET)->mode = 1);
    REFUSED("does not suit", SHOW(SET)->b = SEQ_POSITION);
    ACCEPTED(SHOW(SET)->b = SEQ_SCALE);
    ACCEPTED(SHOW(SET)->b = named("offset"), SHOW(SET)->mode = 2);
    REFUSED("does not suit", SHOW(SET)->b = named("offset"), SHOW(SET)->mode = 3);
    REFUSED("does not suit", SHOW(SET)->b = SEQ_ROTATION, SHOW(SET)->mode = 1);
    REFUSED("does not suit", SHOW(NUDGE)->b = SEQ_ROTATION, SHOW(NUDGE)->type = SEQ_TYPE_VEC2);
    REFUSED("does not suit", SHOW(NUDGE)->b = SEQ_COLOR, SHOW(NUDGE)->type = SEQ_TYPE_COLOR);
    REFUSED("does not suit", op_in(p->bodies.at, SEQ_OP_DEFAULT)->b = SEQ_OPACITY);
    REFUSED("does not suit", SHOW(REQUEST)->type = SEQ_TYPE_NUMBER);
    REFUSED("does not suit", SHOW(RELEASE_SOURCE)->type = SEQ_TYPE_NONE);
}
END_TEST

START_TEST(control_flow)
{
    REFUSED("out of its body", SHOW(JUMP_UNLESS)->a = p->code.count);
    REFUSED("out of its body", SHOW(JUMP_UNLESS)->a = first_body(SEQ_BODY_BRANCH)->start);
    REFUSED("runs off the end", put_last(body_of("hop"), SEQ_OP_BLOCK));
    REFUSED("runs off the end", put_last(first_body(SEQ_BODY_ASYNC), SEQ_OP_BLOCK));
    REFUSED("not of the brain", op_in(body_of("patrol"), SEQ_OP_GOTO)->a = named("idle"));
    REFUSED("jumps past POOL", op_in(body_of("body"), SEQ_OP_JUMP)->a =
                                   (uint32_t)(op_in(body_of("body"), SEQ_OP_GOTO) - p->code.at));
    REFUSED("its pair",
            *op_in(body_of("body"), SEQ_OP_POOL) = *op_in(body_of("body"), SEQ_OP_LESS));
    REFUSED("its pair",
            *op_in(body_of("body"), SEQ_OP_GOTO) = *op_in(body_of("body"), SEQ_OP_JUMP));
    REFUSED("its pair", *SHOW(STAND_IN) = *SHOW(ADD));
}
END_TEST

START_TEST(ops_stay_in_their_kinds_of_body)
{
    const char *rule = "cannot stand in this kind";
    const seq_instruction block = {.op = SEQ_OP_BLOCK};
    const seq_instruction destroy = {.op = SEQ_OP_DESTROY, .a = global(0)};
    const seq_instruction go = {.op = SEQ_OP_GOTO, .a = named("alert")};
    REFUSED(rule, put_first(body_of("twice"), destroy));
    REFUSED(rule, put_first(p->bodies.at, destroy));
    REFUSED(rule, put_first(p->bodies.at, block));
    REFUSED(rule, put_first(first_body(SEQ_BODY_DEFER), block));
    REFUSED(rule, put_first(body_of("guard"), block));
    REFUSED(rule, put_first(body_of("hop"), *op_in(p->bodies.at, SEQ_OP_DEFAULT)));
    REFUSED(rule, put_first(body_of("hop"), *op_in(body_of("patrol"), SEQ_OP_LISTEN)));
    REFUSED(rule, put_first(body_of("body"), *op_in(body_of("patrol"), SEQ_OP_LISTEN)));
    REFUSED(rule, put_first(body_of("guard"), *op_in(body_of("body"), SEQ_OP_POOL)));
    REFUSED(rule, put_first(body_of("hop"), go));
    REFUSED(rule, put_first(body_of("idle"), go));
    REFUSED(rule, *op_in(body_of("patrol"), SEQ_OP_NEG) = go);
    REFUSED(rule, put_last(body_of("hop"), SEQ_OP_RESULT));
    REFUSED(rule, put_last(body_of("hop"), SEQ_OP_DONE));
    REFUSED(rule, put_last(body_of("hop"), SEQ_OP_REST));
    REFUSED(rule, put_last(body_of("alert"), SEQ_OP_END));
    REFUSED(rule, put_last(body_of("twice"), SEQ_OP_DONE));
    REFUSED(rule, put_last(first_body(SEQ_BODY_DEFER), SEQ_OP_RETURN));
}
END_TEST

/* The one action is `translate who to (1, 2, 3)`. */
#define ACTION (p->actions.at)

static void aim(uint32_t property, uint8_t flags, seq_type goal_type)
{
    bool has_extra = flags >= SEQ_ACTION_VIA;
    ACTION->verb = SEQ_WHAT_TWEEN;
    ACTION->property = property;
    ACTION->flags = flags;
    ACTION->goal_type = (uint8_t)goal_type;
    ACTION->extra = has_extra ? global(0) : SEQ_NO_OPERAND;
    ACTION->via_count = (flags & SEQ_ACTION_VIA) != 0;
}

START_TEST(action_values)
{
    REFUSED("property does not exist", ACTION->property = p->symbols.count);
    REFUSED("property does not exist", ACTION->property = named("gap"));
    REFUSED("does not suit", ACTION->verb = SEQ_WHAT_TWEEN, ACTION->property = named("hot"));
    REFUSED("does not suit", ACTION->part = 4);
    REFUSED("verb", ACTION->verb = SEQ_WHAT_FADE);
    REFUSED("verb", ACTION->verb = SEQ_WHAT_DELAY);
    REFUSED("does not suit", ACTION->part = 1);
    REFUSED("does not suit", ACTION->goal_type = SEQ_TYPE_NONE);
    REFUSED("does not suit", ACTION->from_type = SEQ_TYPE_OBJECT);
    ACCEPTED(ACTION->goal_type = SEQ_TYPE_OBJECT);
    REFUSED("does not suit", aim(SEQ_SCALE, 0, SEQ_TYPE_OBJECT));
    REFUSED("does not suit", aim(SEQ_POSITION, SEQ_ACTION_BY, SEQ_TYPE_OBJECT));
    ACCEPTED(aim(SEQ_ROTATION, SEQ_ACTION_TOWARD, SEQ_TYPE_VEC2));
    REFUSED("does not suit", aim(SEQ_POSITION, SEQ_ACTION_TOWARD, SEQ_TYPE_VEC2));
    REFUSED("does not suit", aim(SEQ_POSITION, SEQ_ACTION_BY | SEQ_ACTION_AROUND, SEQ_TYPE_VEC2));
    REFUSED("its arc", ACTION->arc_type = SEQ_TYPE_COLOR);
    REFUSED("a clause", ACTION->object = SEQ_NO_OPERAND);
    REFUSED("a clause", ACTION->time = SEQ_NO_OPERAND);
    REFUSED("a clause", ACTION->goal = last_global());
    REFUSED("a clause", ACTION->from_type = SEQ_TYPE_VEC2);
    REFUSED("a clause", ACTION->arc = global(0));
    REFUSED("a clause", ACTION->ease = shared(0));
    REFUSED("a clause", ACTION->delay = shared(0));
    REFUSED("a clause", ACTION->timescale = shared(0));
    REFUSED("a clause", aim(SEQ_POSITION, SEQ_ACTION_VIA, SEQ_TYPE_VEC3), ACTION->via_count = 1000);
}
END_TEST

START_TEST(action_clauses)
{
    const char *rule = "do not go together";
    const uint8_t by = SEQ_ACTION_BY;
    REFUSED(rule, aim(SEQ_OPACITY, by, SEQ_TYPE_NUMBER));
    REFUSED(rule, aim(SEQ_SCALE, by | SEQ_ACTION_SPEED, SEQ_TYPE_NUMBER));
    REFUSED(rule, aim(SEQ_ROTATION, by | SEQ_ACTION_TOWARD, SEQ_TYPE_VEC3));
    REFUSED(rule, aim(SEQ_SCALE, 0, SEQ_TYPE_VEC3), ACTION->arc_type = SEQ_TYPE_NUMBER);
    ACCEPTED(aim(SEQ_POSITION, SEQ_ACTION_VIA, SEQ_TYPE_VEC3));
    REFUSED(rule, aim(SEQ_POSITION, by | SEQ_ACTION_VIA, SEQ_TYPE_VEC3));
    REFUSED(rule, aim(SEQ_ROTATION, SEQ_ACTION_VIA, SEQ_TYPE_VEC3));
    ACCEPTED(aim(SEQ_POSITION, by | SEQ_ACTION_AROUND, SEQ_TYPE_NUMBER));
    REFUSED(rule, aim(SEQ_POSITION, SEQ_ACTION_AROUND, SEQ_TYPE_NUMBER));
    ACCEPTED(aim(SEQ_SCALE, by | SEQ_ACTION_PUNCH, SEQ_TYPE_NUMBER));
    REFUSED(rule, aim(SEQ_SCALE, by | SEQ_ACTION_PUNCH | SEQ_ACTION_YOYO, SEQ_TYPE_NUMBER));
    REFUSED(rule, aim(SEQ_SCALE, by | SEQ_ACTION_PUNCH | SEQ_ACTION_SHAKE, SEQ_TYPE_NUMBER));
    REFUSED("number of points", ACTION->via_count = 1);
    REFUSED("number of points", aim(SEQ_POSITION, SEQ_ACTION_VIA, SEQ_TYPE_VEC3),
            ACTION->via_count = SEQ_MAX_VIA_POINTS + 1);
}
END_TEST

START_TEST(running_out_of_memory_is_no_verdict)
{
    heap.fail_at = heap.calls + (size_t)_i;
    ck_assert_int_eq(verify(), SEQ_ERR_MEMORY);
    ck_assert_int_eq(verify(), SEQ_OK);
}
END_TEST

Suite *program_verify_suite(void)
{
    Suite *suite = suite_create("program_verify");
    TCase *tests = tcase_create("rules");
    tcase_add_checked_fixture(tests, compile_afresh, release_program);
    tcase_add_test(tests, the_program_as_a_whole);
    tcase_add_test(tests, symbols);
    tcase_add_test(tests, names);
    tcase_add_test(tests, signatures);
    tcase_add_test(tests, literals_and_items);
    tcase_add_test(tests, bodies);
    tcase_add_test(tests, inner_bodies);
    tcase_add_test(tests, operands);
    tcase_add_test(tests, shared_slots);
    tcase_add_test(tests, types_and_modes);
    tcase_add_test(tests, control_flow);
    tcase_add_test(tests, ops_stay_in_their_kinds_of_body);
    tcase_add_test(tests, action_values);
    tcase_add_test(tests, action_clauses);
    tcase_add_loop_test(tests, running_out_of_memory_is_no_verdict, 1, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
