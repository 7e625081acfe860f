/* The action graph, in Graphviz's dot format. Its nodes are the instructions that act, wait or
 * choose, each labelled with its statement; those that only compute are passed over. */
#include "tools/print.h"

enum { LABEL_REACH_BYTES = 200, LABEL_BYTES = 72 };

typedef struct graph_step {
    /* The first node that control meets from here on, or SEQ_NO_INDEX if the task just ends. A jump
     * backwards counts as a node until the whole pass is over. */
    uint32_t leads_to;
    uint32_t next_pending; /* in the list of nodes whose edges are still to be drawn */
    bool is_drawn;
} graph_step;

typedef struct grapher {
    seq_printer *printer;
    const seq_program *program;
    const seq_instruction *code;
    graph_step *steps;
    uint32_t *joins; /* for each body, its nearest JOIN after the instruction in hand */
    uint32_t pending;
} grapher;

static const seq_body *graph_body_at(const grapher *g, uint32_t pc)
{
    return &g->program->bodies.at[g->printer->owners[pc]];
}

/* ---- Labels ---- */

/* The statement around a place, as far as it stands on that line. */
static seq_source statement_around(const seq_program *program, seq_offset place)
{
    if (place == SEQ_NO_INDEX)
        return (seq_source){.text = ""};
    seq_source line = seq_program_line_at(program, place);
    const char *mark = program->text.at + place, *first = line.text, *end = first + line.size;
    if (mark - first > LABEL_REACH_BYTES)
        first = mark - LABEL_REACH_BYTES;
    if (end - mark > LABEL_REACH_BYTES)
        end = mark + LABEL_REACH_BYTES;
    bool quoted = false;
    for (const char *at = first; at < end; at++) {
        bool is_comment = at[0] == '/' && at[1] == '/';
        bool ends = !quoted && (is_comment || *at == '{' || *at == '}' || *at == ';');
        if (ends && at < mark)
            first = at + 1;
        else if (ends)
            end = at;
        else if (*at == '"')
            quoted = !quoted;
        else if (*at == '\\')
            at++;
    }
    while (first < end && (*first == ' ' || *first == '\t'))
        first++;
    while (end > first && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (seq_source){line.name, first, (size_t)(end - first)};
}

/* Adds text that is already safe for a terminal. Graphviz reads escapes and entities in labels. */
static void graph_add_label(grapher *g, const seq_text *label)
{
    seq_text *text = &g->printer->text;
    const char *bytes = seq_text_string(label);
    size_t size = strlen(bytes);
    seq_text_add(text, "label=\"");
    for (size_t at = 0; at < size;) {
        seq_character next = seq_utf8_decode(bytes + at, size - at);
        if (next.code == SEQ_NOT_UTF8)
            break;
        seq_text_add(text, next.code == '"' || next.code == '\\' ? "\\" : "");
        seq_text_add_bytes(text, bytes + at, next.size);
        seq_text_add(text, next.code == '&' ? "amp;" : "");
        at += next.size;
    }
    seq_text_add(text, seq_text_is_whole(label) ? "\"" : "...\"");
}

/* ---- Which instructions are nodes ---- */

static bool graph_is_choice(const seq_instruction *at)
{
    return at->op == SEQ_OP_JUMP_IF || at->op == SEQ_OP_JUMP_UNLESS || at->op == SEQ_OP_RANGE ||
           at->op == SEQ_OP_WALK_NEXT || at->op == SEQ_OP_LIST_NEXT;
}

static bool graph_is_plain_jump(const grapher *g, uint32_t pc)
{
    const seq_instruction *at = &g->code[pc];
    if (at->op != SEQ_OP_AGAIN)
        return at->op == SEQ_OP_JUMP;
    /* What follows a loop with no way out runs only if a drop ends the loop. */
    uint32_t after = g->steps[pc + 1].leads_to;
    return !at->background || after == SEQ_NO_INDEX || g->code[after].op == SEQ_OP_END ||
           g->code[after].op == SEQ_OP_JOIN;
}

/* Whether the instruction before is the end of a branch, of the same task as this one. */
static bool graph_follows_branch(const grapher *g, uint32_t pc)
{
    const seq_body *before = pc ? graph_body_at(g, pc - 1) : NULL;
    return before && before->kind == SEQ_BODY_BRANCH && before->parent == g->printer->owners[pc];
}

/* `sequence { }` forks nothing. */
static bool graph_is_lone_branch(const grapher *g, const seq_body *body)
{
    return body->kind == SEQ_BODY_BRANCH && g->code[body->end].op == SEQ_OP_JOIN &&
           !graph_follows_branch(g, body->start - 1);
}

/* A choice between values is no node, and `a and b` is one. */
static uint32_t choice_leads_to(const grapher *g, uint32_t pc)
{
    const seq_instruction *at = &g->code[pc];
    uint32_t on = g->steps[pc + 1].leads_to;
    if (at->a <= pc)
        return pc;
    if (on == g->steps[at->a].leads_to)
        return on;
    bool goes_on_testing = on != SEQ_NO_INDEX && graph_is_choice(&g->code[on]) &&
                           statement_around(g->program, at->place).text ==
                               statement_around(g->program, g->code[on].place).text;
    return goes_on_testing ? on : pc;
}

static uint32_t end_leads_to(const grapher *g, uint32_t pc)
{
    const seq_body *body = graph_body_at(g, pc);
    if (body->kind == SEQ_BODY_SEQUENCE)
        return pc;
    bool is_joined = body->kind == SEQ_BODY_BRANCH || body->kind == SEQ_BODY_PASS;
    uint32_t join = is_joined ? g->joins[body->parent] : 0;
    return join ? g->steps[join].leads_to : SEQ_NO_INDEX;
}

/* All later instructions know where they lead. */
static uint32_t instruction_leads_to(grapher *g, uint32_t pc)
{
    const seq_instruction *at = &g->code[pc];
    bool is_node = seq_op_rows[at->op].traits & (SEQ_ACTS | SEQ_WAITS);
    if (graph_is_plain_jump(g, pc))
        return at->a > pc ? g->steps[at->a].leads_to : pc;
    if (graph_is_choice(at))
        return choice_leads_to(g, pc);
    switch (at->op) {
    case SEQ_OP_END:
    case SEQ_OP_DONE:
    case SEQ_OP_REST:
    case SEQ_OP_RESULT:
        return end_leads_to(g, pc);
    case SEQ_OP_BRANCH:
        is_node = !graph_is_lone_branch(g, &g->program->bodies.at[at->a]);
        break;
    case SEQ_OP_JOIN:
        g->joins[g->printer->owners[pc]] = pc;
        is_node =
            !graph_follows_branch(g, pc) || !graph_is_lone_branch(g, graph_body_at(g, pc - 1));
        break;
    case SEQ_OP_DELAY:
        is_node = at->mode != SEQ_DELAY_CALL;
        break;
    case SEQ_OP_LOOP:
    case SEQ_OP_WALK:
    case SEQ_OP_WALK_END:
    case SEQ_OP_UNINTERRUPTED:
    case SEQ_OP_STAND_IN:
        is_node = false;
        break;
    default:
        break;
    }
    return is_node ? pc : g->steps[pc + 1].leads_to;
}

/* ---- Edges ---- */

static void graph_edge_to_entry(grapher *g, uint32_t from, uint32_t symbol, const char *look)
{
    seq_text_format(&g->printer->text, "  n%u -> b%u [%s]", (unsigned)from,
                    (unsigned)g->program->symbols.at[symbol].body, look);
    seq_print_line_end(g->printer);
}

/* `from` is an instruction ('n') or the entry of a body ('b'). */
static void graph_edge(grapher *g, char prefix, uint32_t from, uint32_t pc, const char *look)
{
    enum { MOST_HOPS = 8 };
    uint32_t to = g->steps[pc].leads_to;
    for (int hop = 0; hop < MOST_HOPS && to != SEQ_NO_INDEX && graph_is_plain_jump(g, to); hop++)
        to = g->steps[g->code[to].a].leads_to;
    if (to == SEQ_NO_INDEX)
        return;
    seq_text_format(&g->printer->text, "  %c%u -> n%u", prefix, (unsigned)from, (unsigned)to);
    if (*look)
        seq_text_format(&g->printer->text, " [%s]", look);
    seq_print_line_end(g->printer);
    if (!g->steps[to].is_drawn) {
        g->steps[to].is_drawn = true;
        g->steps[to].next_pending = g->pending;
        g->pending = to;
    }
}

static void graph_choice_edges(grapher *g, uint32_t pc)
{
    const seq_instruction *at = &g->code[pc];
    bool walks = at->op == SEQ_OP_RANGE || at->op == SEQ_OP_WALK_NEXT || at->op == SEQ_OP_LIST_NEXT;
    const char *inward = walks ? "label=each" : "label=yes",
               *out = walks ? "label=done" : "label=no";
    if (at->op == SEQ_OP_AGAIN) {
        inward = "";
        out = "label=dropped";
    }
    bool jumps_inward = at->a <= pc;
    graph_edge(g, 'n', pc, jumps_inward ? at->a : pc + 1, inward);
    graph_edge(g, 'n', pc, jumps_inward ? pc + 1 : at->a, out);
}

static void graph_fork_edges(grapher *g, uint32_t fork)
{
    uint32_t pc = fork;
    for (; g->code[pc].op == SEQ_OP_BRANCH; pc = g->program->bodies.at[g->code[pc].a].end)
        graph_edge(g, 'n', fork, pc + 1, "");
    if (g->code[pc].op != SEQ_OP_JOIN)
        graph_edge(g, 'n', fork, pc, "");
}

static void graph_node_edges(grapher *g, uint32_t pc)
{
    static const char transition[] = "color=\"#c2410c\", penwidth=1.6";
    const seq_instruction *at = &g->code[pc];
    const seq_op_row *row = &seq_op_rows[at->op];
    if (graph_is_plain_jump(g, pc)) {
        graph_edge(g, 'n', pc, at->a, "");
    } else if (graph_is_choice(at) || at->op == SEQ_OP_AGAIN) {
        graph_choice_edges(g, pc);
    } else if (at->op == SEQ_OP_BRANCH) {
        graph_fork_edges(g, pc);
    } else if (at->op == SEQ_OP_GOTO) {
        graph_edge_to_entry(g, pc, at->a, transition);
    } else if (at->op == SEQ_OP_POOL) {
        uint32_t first = seq_program_first_state(g->program, at->b);
        for (uint32_t i = 0; i < g->program->symbols.at[at->b].state_count; i++)
            graph_edge_to_entry(g, pc, first + i, transition);
    } else if (row->kinds[0] == SEQ_ARG_BODY) {
        graph_edge(g, 'n', pc, g->program->bodies.at[at->a].end, "");
        graph_edge(g, 'n', pc, pc + 1, "style=dashed");
    } else if (!(row->traits & SEQ_STOPS)) {
        graph_edge(g, 'n', pc, pc + 1, "");
    }
    if (at->op == SEQ_OP_CALL)
        graph_edge_to_entry(g, pc, at->b, "style=dotted, color=\"#2563eb\", arrowhead=vee");
}

static bool graph_shows(const seq_body *body)
{
    return body->kind == SEQ_BODY_COMMAND ||
           (body->kind >= SEQ_BODY_SEQUENCE && body->kind <= SEQ_BODY_STATE);
}

static void graph_edges(grapher *g)
{
    for (uint32_t index = 0; index < g->program->bodies.count; index++) {
        const seq_body *body = &g->program->bodies.at[index];
        if (graph_shows(body))
            graph_edge(g, 'b', index, body->start, "");
        while (g->pending != SEQ_NO_INDEX) {
            uint32_t pc = g->pending;
            g->pending = g->steps[pc].next_pending;
            graph_node_edges(g, pc);
        }
    }
}

/* ---- Nodes ---- */

static const char *graph_node_look(const seq_instruction *at)
{
    if (graph_is_choice(at) || at->op == SEQ_OP_AGAIN)
        return "shape=hexagon, style=filled, fillcolor=\"#fef3c7\"";
    switch (at->op) {
    case SEQ_OP_ACT:
        return "fillcolor=\"#dbeafe\"";
    case SEQ_OP_CALL:
    case SEQ_OP_HOSTED:
        return "fillcolor=\"#dcfce7\"";
    case SEQ_OP_GOTO:
    case SEQ_OP_LISTEN:
    case SEQ_OP_POOL:
        return "fillcolor=\"#ffedd5\"";
    case SEQ_OP_BRANCH:
    case SEQ_OP_JOIN:
    case SEQ_OP_ASYNC:
    case SEQ_OP_JOB:
    case SEQ_OP_DEFER:
        return "fillcolor=\"#ede9fe\"";
    default:
        return seq_op_rows[at->op].traits & SEQ_WAITS ? "fillcolor=\"#e5e7eb\"" : "fillcolor=white";
    }
}

/* NULL for a node that is labelled with its statement. */
static const char *graph_node_word(const grapher *g, const seq_instruction *at)
{
    switch (at->op) {
    case SEQ_OP_BRANCH:
        return g->program->bodies.at[at->a].kind == SEQ_BODY_PASS ? "fork"
               : at->mode                                         ? "race"
                                                                  : "parallel";
    case SEQ_OP_JOIN:
        return "join";
    case SEQ_OP_ASYNC:
        return "async";
    case SEQ_OP_JOB:
        return at->mode ? "queue" : "spawn";
    case SEQ_OP_POOL:
        return "the winning request";
    case SEQ_OP_JUMP:
    case SEQ_OP_AGAIN:
        return "again";
    case SEQ_OP_END:
        return "end";
    default:
        return NULL;
    }
}

static void graph_node(grapher *g, uint32_t pc)
{
    const seq_instruction *at = &g->code[pc];
    char buffer[LABEL_BYTES];
    seq_text label = {.at = buffer, .capacity = sizeof buffer};
    const char *word = graph_node_word(g, at);
    seq_source statement = statement_around(g->program, at->place);
    if (at->op == SEQ_OP_GOTO) {
        const char *state = seq_program_string(g->program, g->program->symbols.at[at->a].name);
        seq_text_add(&label, "goto ");
        seq_print_word(&label, state);
    } else if (word || !statement.size) {
        seq_text_add(&label, word ? word : seq_op_rows[at->op].name);
    } else {
        seq_text_add_safe(&label, statement.text, statement.size);
    }
    seq_text_format(&g->printer->text, "    n%u [", (unsigned)pc);
    graph_add_label(g, &label);
    seq_text_format(&g->printer->text, ", tooltip=\"line %u\", %s]",
                    (unsigned)seq_program_place(g->program, at->place).line, graph_node_look(at));
    seq_print_line_end(g->printer);
}

static void graph_entry(grapher *g, uint32_t body)
{
    char buffer[LABEL_BYTES];
    seq_text label = {.at = buffer, .capacity = sizeof buffer};
    seq_print_declaration(&label, g->program, g->program->bodies.at[body].symbol);
    seq_text_format(&g->printer->text, "    b%u [", (unsigned)body);
    graph_add_label(g, &label);
    seq_text_add(&g->printer->text, ", fillcolor=\"#1f2937\", fontcolor=white]");
    seq_print_line_end(g->printer);
}

/* A box for each routine and each state. */
static void graph_nodes(grapher *g)
{
    uint32_t open = SEQ_NO_INDEX;
    for (uint32_t pc = 0; pc < g->program->code.count; pc++) {
        const seq_body *body = graph_body_at(g, pc);
        bool is_entry = body->start == pc && graph_shows(body);
        if (!is_entry && !g->steps[pc].is_drawn)
            continue;
        if (body->symbol != open) {
            seq_text_format(&g->printer->text, "%s  subgraph cluster_%u {",
                            open == SEQ_NO_INDEX ? "" : "  }\n", (unsigned)body->symbol);
            seq_print_line_end(g->printer);
            open = body->symbol;
        }
        if (is_entry)
            graph_entry(g, g->printer->owners[pc]);
        if (g->steps[pc].is_drawn)
            graph_node(g, pc);
    }
    seq_text_add(&g->printer->text, open == SEQ_NO_INDEX ? "}\n" : "  }\n}\n");
}

void seq_print_graph(seq_printer *printer)
{
    const seq_program *program = printer->program;
    grapher g = {
        .printer = printer, .program = program, .code = program->code.at, .pending = SEQ_NO_INDEX};
    g.steps = seq_print_scratch(printer, program->code.count, sizeof *g.steps);
    g.joins = seq_print_scratch(printer, program->bodies.count, sizeof *g.joins);
    if (g.steps && g.joins) {
        for (uint32_t pc = program->code.count; pc--;)
            g.steps[pc].leads_to = instruction_leads_to(&g, pc);
        seq_text_add(&printer->text,
                     "digraph seq {\n"
                     "  graph [style=\"rounded,filled\", color=\"#d1d5db\", fillcolor=\"#f9fafb\", "
                     "ranksep=0.3, newrank=true]\n"
                     "  node [shape=box, style=\"rounded,filled\", color=\"#6b7280\", height=0.3, "
                     "fontname=Helvetica, fontsize=11]\n"
                     "  edge [color=\"#4b5563\", arrowsize=0.7, fontname=Helvetica, fontsize=9]\n");
        graph_edges(&g);
        graph_nodes(&g);
    }
    seq_free(&printer->memory, g.steps, program->code.count * sizeof *g.steps);
    seq_free(&printer->memory, g.joins, program->bodies.count * sizeof *g.joins);
}
