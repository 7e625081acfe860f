/* The order in which declarations are compiled, and the bodies that symbols lead to. */
#include "compiler/declarations.h"

#include "compiler/clauses.h"
#include "compiler/statements.h"
#include "compiler/symbols.h"
#include "compiler/warnings.h"
#include "program/verify.h"

/* Folding may take so many steps in all, and so many more for each byte of source. */
enum { BASE_FOLDING_WORK = 1 << 23, FOLDING_WORK_PER_BYTE = 8 };

/* Switches between writing INIT and writing the other bodies. */
static void swap_code(seq_coder *c)
{
    seq_code_array other = c->init;
    c->init = c->code;
    c->code = other;
    c->formulas = c->formulas == &c->code ? &c->init : &c->code;
}

static seq_code_site open_routine(seq_coder *c, uint32_t symbol, seq_body_kind kind)
{
    c->site.symbol = symbol;
    c->program->symbols.at[symbol].body = c->program->bodies.count;
    return seq_body_open(c, kind);
}

static void declare_parameters(seq_coder *c, uint32_t symbol)
{
    for (uint32_t i = symbol + 1; i <= symbol + c->program->symbols.at[symbol].count; i++)
        seq_scope_claim(c, c->entities.at[i].node, SEQ_LOCAL_PARAMETER,
                        c->program->symbols.at[i].type);
}

static void compile_formula(seq_coder *c, uint32_t symbol, const seq_node *node)
{
    uint32_t errors = c->unit->errors;
    seq_compile_signature(c, symbol);
    swap_code(c);
    seq_code_site outer = open_routine(c, symbol, SEQ_BODY_FORMULA);
    seq_outer_scope scope = seq_scope_open(c);
    declare_parameters(c, symbol);
    c->uses = 0;
    seq_term result = seq_compile_term(c, &c->nodes[node->c]);
    SEQ_CODE(c, RESULT, c->nodes[node->c].at.start, .a = seq_code_operand(c, &result));
    c->program->symbols.at[symbol].type = c->unit->errors == errors ? result.type : SEQ_TYPE_NONE;
    c->entities.at[symbol].uses = (uint8_t)c->uses;
    seq_scope_close(c, scope);
    seq_body_close(c, &outer, node->at);
    swap_code(c);
}

static void compile_stand_ins(seq_coder *c, uint32_t symbol, const seq_node *node)
{
    seq_type type = c->program->symbols.at[symbol].type;
    seq_clause_set clauses;
    c->setting = SEQ_IN_STAND_IN;
    seq_compile_clauses(c, &clauses, node->b, SEQ_OF_EXTERN);
    seq_term_row row = seq_row_begin(c);
    seq_term zero = seq_known_number(0), answer = zero;
    if (node->c)
        answer = seq_convert(c, &c->nodes[node->c], seq_compile_term(c, &c->nodes[node->c]), type);
    seq_row_add(c, &row, answer);
    if (node->form == SEQ_KIND_ACTION) {
        if (row.slots < SEQ_HOSTED_SLOTS - 1)
            seq_row_add(c, &row, zero);
        seq_row_add(c, &row, seq_clause_or(&clauses, SEQ_CLAUSE_OVER, zero));
    }
    SEQ_CODE(c, RESULT, node->at.start, .a = seq_row_finish(c, &row, false, node->at.start));
    c->setting = SEQ_IN_TASK;
}

static void compile_sequence(seq_coder *c, uint32_t symbol, const seq_node *node)
{
    uint32_t exits = c->exits;
    seq_compile_block(c, &c->nodes[node->c]);
    SEQ_CODE(c, END, node->at.end - 1, .a = 0);
    if (c->exits == exits)
        c->entities.at[symbol].endless_async = c->site.endless_async;
}

/* A brain ends by itself if it has a `return` outside its handlers and jobs. */
static void mark_endless_machine(seq_coder *c, uint32_t symbol)
{
    const seq_body *bodies = c->program->bodies.at;
    uint32_t first = bodies[c->program->symbols.at[symbol].body].start;
    bool is_brain = c->program->symbols.at[symbol].kind == SEQ_KIND_BRAIN;
    for (uint32_t at = first; is_brain && at < c->code.count;) {
        const seq_instruction *each = &c->code.at[at++];
        if (each->op == SEQ_OP_RETURN)
            return;
        if (each->op == SEQ_OP_JOB || each->op == SEQ_OP_LISTEN)
            at = bodies[each->a].end;
    }
    for (uint32_t at = first; at < c->code.count;) {
        seq_instruction *each = &c->code.at[at++];
        each->background = 1;
        if (each->op == SEQ_OP_JOB)
            at = bodies[each->a].end;
    }
}

static void compile_machine(seq_coder *c, uint32_t symbol, const seq_code_site *outer)
{
    uint32_t errors = c->unit->errors, first_goto = c->gotos.count;
    seq_outer_scope scope = seq_scope_open(c);
    seq_compile_machine_top(c, symbol);
    /* The states lie outside this body, but it is their parent. */
    c->site = seq_body_close(c, outer, c->entities.at[symbol].node->at);
    seq_compile_states(c, symbol);
    if (!c->unit->halted)
        mark_endless_machine(c, symbol);
    if (c->site.brain != SEQ_NO_INDEX && c->unit->errors == errors && !c->unit->quiet &&
        !c->unit->halted)
        seq_check_states(c, symbol, first_goto);
    seq_scope_close(c, scope);
}

static void compile_routine(seq_coder *c, uint32_t symbol, const seq_node *node)
{
    seq_code_site outer = c->site;
    seq_outer_scope scope = seq_scope_open(c);
    bool is_machine = node->form == SEQ_KIND_BRAIN || node->form == SEQ_KIND_POOL;
    bool has_code = node->b || node->c;
    if (has_code)
        open_routine(c, symbol,
                     is_machine                        ? SEQ_BODY_MACHINE
                     : node->form == SEQ_KIND_SEQUENCE ? SEQ_BODY_SEQUENCE
                                                       : SEQ_BODY_FORMULA);
    declare_parameters(c, symbol);
    if (is_machine) {
        compile_machine(c, symbol, &outer);
    } else if (has_code) {
        if (node->form == SEQ_KIND_SEQUENCE)
            compile_sequence(c, symbol, node);
        else
            compile_stand_ins(c, symbol, node);
        seq_body_close(c, &outer, node->at);
    }
    seq_scope_close(c, scope);
    c->site = outer;
}

static void compile_host_command(seq_coder *c, const char *name, const seq_node *node)
{
    name = name ? name : "";
    uint32_t symbol = seq_add_symbol(
        c, SEQ_KIND_COMMAND, seq_unit_word(c->unit, name, strlen(name)), NULL, node->at.start);
    if (symbol == SEQ_NO_INDEX)
        return;
    seq_code_site outer = open_routine(c, symbol, SEQ_BODY_COMMAND);
    seq_outer_scope scope = seq_scope_open(c);
    c->has_sequel = false;
    seq_compile_statement(c, node);
    seq_scope_close(c, scope);
    SEQ_CODE(c, DONE, node->at.start, .a = 0);
    seq_body_close(c, &outer, node->at);
}

/* Puts the code of INIT after all the rest. */
static void append_init(seq_coder *c)
{
    uint32_t start = c->code.count;
    for (uint32_t i = 0; i < c->init.count; i++) {
        seq_instruction instruction = c->init.at[i];
        if (seq_first_operand_kind(instruction.op) == SEQ_ARG_JUMP)
            instruction.a += start;
        seq_code_add(c, instruction);
    }
    if (!c->unit->halted) {
        c->program->bodies.at[0].start = start;
        c->program->bodies.at[0].end = c->code.count;
    }
}

/* The node of a symbol that is a routine other than a formula, or NULL. */
static const seq_node *routine_node(const seq_coder *c, uint32_t symbol)
{
    const seq_node *node = c->entities.at[symbol].node;
    return node && node->kind == SEQ_NODE_ROUTINE && node->form != SEQ_KIND_FORMULA ? node : NULL;
}

static void compile_init(seq_coder *c, uint32_t count)
{
    seq_code_site outer = seq_body_open(c, SEQ_BODY_INIT);
    swap_code(c);
    c->setting = SEQ_IN_ORDER;
    for (uint32_t symbol = SEQ_MAIN_SYMBOL + 1; symbol < count && !c->unit->halted; symbol++) {
        seq_kind kind = c->program->symbols.at[symbol].kind;
        if (kind == SEQ_KIND_FORMULA)
            compile_formula(c, symbol, c->entities.at[symbol].node);
        else if (kind <= SEQ_KIND_CHANNEL)
            seq_compile_initial(c, symbol);
        c->entities.at[symbol].is_ready = true;
    }
    c->setting = SEQ_IN_DEFAULT;
    for (uint32_t symbol = 0; symbol < count && !c->unit->halted; symbol++)
        if (routine_node(c, symbol))
            seq_compile_signature(c, symbol);
    c->setting = SEQ_IN_TASK;
    SEQ_CODE(c, DONE, SEQ_NO_INDEX, .a = 0);
    swap_code(c);
    seq_body_close(c, &outer, (seq_extent){0, 0});
}

/* Marks each name after which its statement may call an extern. */
static void mark_names_before_externs(seq_coder *c)
{
    seq_node *nodes = c->unit->nodes.at;
    bool extern_follows = false;
    for (seq_node *node = nodes + c->unit->nodes.count - 1; node > nodes; node--) {
        if (node->kind == SEQ_NODE_NAME) {
            node->precedes_extern = extern_follows;
        } else if (node->kind >= SEQ_NODE_BLOCK) {
            extern_follows = false;
        } else if (node->kind == SEQ_NODE_APPLY && nodes[node->a].kind == SEQ_NODE_NAME) {
            uint32_t symbol = nodes[node->a].word->symbol[SEQ_CALLABLES];
            extern_follows |=
                symbol != SEQ_NO_INDEX && c->program->symbols.at[symbol].kind == SEQ_KIND_FUNCTION;
        }
    }
}

static bool has_extern_result(const seq_coder *c)
{
    for (uint32_t i = 0; i < c->program->symbols.count; i++)
        if (c->program->symbols.at[i].kind == SEQ_KIND_FUNCTION && c->program->symbols.at[i].type)
            return true;
    return false;
}

static void compile_symbols(seq_coder *c)
{
    seq_unit *unit = c->unit;
    uint32_t count = c->program->symbols.count;
    compile_init(c, count);
    if (has_extern_result(c))
        mark_names_before_externs(c);
    for (uint32_t symbol = 0; symbol < count && !unit->halted; symbol++)
        if (routine_node(c, symbol))
            compile_routine(c, symbol, routine_node(c, symbol));
    for (uint32_t i = 0; i < unit->commands.count; i++)
        compile_host_command(c, unit->options->commands[i].name, &c->nodes[unit->commands.at[i]]);
    for (const seq_entity *each = c->entities.at; each < c->entities.at + count; each++)
        if (each->endless_async != SEQ_NO_INDEX && each->awaited_at != SEQ_NO_INDEX)
            seq_warn_of_endless_async(c, each->endless_async, each->awaited_at);
    append_init(c);
    if (c->program->global_slots > SEQ_MAX_SLOTS)
        seq_complain(unit, (seq_extent){0, 0},
                     "a program holds at most %d top-level values and strings", SEQ_MAX_SLOTS);
}

void seq_compile_declarations(seq_unit *unit)
{
    seq_program *program = unit->program;
    seq_coder coder = {.unit = unit,
                       .program = program,
                       .nodes = unit->nodes.at,
                       .formulas = &coder.code,
                       .site = {.symbol = SEQ_NO_INDEX, .brain = SEQ_NO_INDEX},
                       .folding_work = BASE_FOLDING_WORK +
                                       (uint64_t)FOLDING_WORK_PER_BYTE * program->text.count};
    seq_register_declarations(&coder);
    if (!unit->halted)
        compile_symbols(&coder);
    program->code.raw = coder.code.raw;
    seq_array_free(&program->memory, coder.init);
    seq_array_free(&unit->memory, coder.entities);
    seq_array_free(&unit->memory, coder.locals);
    seq_array_free(&unit->memory, coder.row);
    seq_array_free(&unit->memory, coder.gotos);
    seq_array_free(&unit->memory, coder.stack);
}
