/* The listing: declarations, then each instruction under its source line. A slot of the frame is
 * r0, a shared one s0; a global goes by its name, or as g0, and a constant by its value. */
#include "base/curve.h"
#include "tools/print.h"

/* Whatever may be listed many times is cut, so that a listing is in proportion to its program. */
enum { LISTED_SOURCE_BYTES = 120, LISTED_STRING_BYTES = 200, LISTED_CURVE_VALUES = 16 };
enum { DEEPEST_INDENT = 16, MOST_SKIPPED_BLANKS = 1024 };

/* Each is an index plus 1, or 0. */
typedef struct global_origin {
    uint32_t symbol, literal;
} global_origin;

typedef struct lister {
    seq_printer *printer;
    const seq_program *program;
    seq_text *text;
    global_origin *globals;
    const char *last_line; /* the source line that was shown last */
    const char *separator; /* what goes before the next operand */
} lister;

static void list_separator(lister *l)
{
    seq_text_add(l->text, l->separator);
    l->separator = ", ";
}

static void list_string(lister *l, const char *string)
{
    char head[LISTED_STRING_BYTES + 1] = "", buffer[LISTED_STRING_BYTES + 2];
    memcpy(head, string, seq_print_size(string, LISTED_STRING_BYTES));
    seq_text quoted = {.at = buffer, .capacity = sizeof buffer};
    seq_text_add_quoted(&quoted, head);
    seq_print_cut(l->text, buffer, quoted.size, LISTED_STRING_BYTES);
}

static void list_curve(lister *l, const seq_literal *literal)
{
    seq_text_add(l->text, seq_curve_name((seq_curve_kind)literal->kind));
    for (uint32_t i = 0; i < literal->count && i < LISTED_CURVE_VALUES; i++) {
        seq_text_add(l->text, i ? ", " : "(");
        seq_text_add_number(l->text, l->program->constants.at[literal->first + i].number);
    }
    seq_text_add(l->text, literal->count > LISTED_CURVE_VALUES ? ", ...)" : ")");
}

static void list_literal(lister *l, const seq_literal *literal)
{
    if (literal->type == SEQ_TYPE_STRING)
        list_string(l, seq_program_string(l->program, literal->first));
    else
        list_curve(l, literal);
}

static void list_vector(lister *l, seq_vec3 vector, seq_type type)
{
    const float parts[] = {vector.x, vector.y, vector.z};
    seq_text_add(l->text, type == SEQ_TYPE_COLOR ? "rgb" : "");
    for (size_t i = 0; i < (type == SEQ_TYPE_VEC2 ? 2U : 3U); i++) {
        seq_text_add(l->text, i ? ", " : "(");
        seq_text_add_number(l->text, parts[i]);
    }
    seq_text_add(l->text, ")");
}

/* Where the type is not known, bits that would be a vanishing number are a bool or an easing. */
static void list_constant(lister *l, const seq_slot *slots, seq_type type)
{
    uint64_t bits = slots->bits;
    if (seq_type_slots(type) == 2)
        list_vector(l, seq_slot_vector(slots), type);
    else if (type == SEQ_TYPE_BOOL)
        seq_text_add(l->text, bits ? "true" : "false");
    else if (type == SEQ_TYPE_EASE && bits < SEQ_EASE_COUNT)
        seq_text_add(l->text, seq_ease_name((seq_ease)bits));
    else if (!bits && (type == SEQ_TYPE_STRING || type == SEQ_TYPE_OBJECT))
        seq_text_add(l->text, type == SEQ_TYPE_STRING ? "\"\"" : "nobody");
    else if (!bits && seq_type_is_list(type))
        seq_text_add(l->text, "[]");
    else if (bits && bits < SEQ_EASE_COUNT)
        seq_text_format(l->text, "#%u", (unsigned)bits);
    else
        seq_text_add_number(l->text, slots->number);
}

static void list_value(lister *l, seq_operand operand, seq_type type)
{
    uint32_t slot = seq_operand_slot(operand);
    seq_space space = seq_operand_space(operand);
    global_origin origin = space == SEQ_SPACE_GLOBAL ? l->globals[slot] : (global_origin){0};
    if (space == SEQ_SPACE_CONSTANT)
        list_constant(l, &l->program->constants.at[slot], type);
    else if (origin.symbol)
        seq_print_name(l->text, l->program, origin.symbol - 1);
    else if (origin.literal)
        list_literal(l, &l->program->literals.at[origin.literal - 1]);
    else
        seq_text_format(l->text, "%c%u", "r-gs"[space], (unsigned)slot);
}

/* `count` values side by side, of one type or of the types of `parameters`. */
static void list_row(lister *l, seq_operand first, uint32_t count, seq_type type,
                     const seq_symbol *parameters)
{
    for (uint32_t i = 0; i < count; i++) {
        if (parameters)
            type = (seq_type)parameters[i].type;
        seq_text_add(l->text, i ? ", " : "[");
        list_value(l, first, type);
        first = seq_operand_after(first, type == SEQ_TYPE_NONE ? 1 : seq_type_slots(type));
    }
    seq_text_add(l->text, "]");
}

static void list_clause(lister *l, const char *word, seq_operand operand, seq_type type)
{
    if (operand == SEQ_NO_OPERAND)
        return;
    seq_text_format(l->text, " %s ", word);
    list_value(l, operand, type);
}

static void list_action(lister *l, const seq_action_spec *action)
{
    static const char verbs[][10] = {"translate", "rotate", "scale", "tint", "fade", "tween"};
    uint32_t flags = action->flags;
    seq_text_format(l->text, "%s ", verbs[action->verb]);
    list_value(l, action->object, SEQ_TYPE_OBJECT);
    if ((action->verb == SEQ_WHAT_TWEEN || action->part) &&
        !seq_symbol_is_tweened(&l->program->symbols.at[action->property])) {
        seq_text_add(l->text, ".");
        seq_print_name(l->text, l->program, action->property);
    }
    if (action->part) {
        seq_type type = (seq_type)l->program->symbols.at[action->property].type;
        seq_text_format(l->text, ".%c", seq_type_parts(type)[action->part - 1]);
    }
    list_clause(l, "from", action->from, action->from_type);
    const char *goal = flags & SEQ_ACTION_BY ? "by" : "to";
    list_clause(l, flags & SEQ_ACTION_TOWARD ? "toward" : goal, action->goal, action->goal_type);
    if (flags & SEQ_ACTION_VIA && !action->via_count) {
        list_clause(l, "via", action->extra, SEQ_TYPE_LIST);
    } else if (flags & SEQ_ACTION_VIA) {
        seq_text_add(l->text, " via ");
        list_row(l, action->extra, action->via_count, SEQ_TYPE_VEC3, NULL);
    } else if (flags & SEQ_ACTION_AROUND) {
        list_clause(l, "around", action->extra, SEQ_TYPE_VEC3);
    } else {
        list_clause(l, flags & SEQ_ACTION_SHAKE ? "shake" : "punch", action->extra,
                    SEQ_TYPE_NUMBER);
    }
    list_clause(l, "arc", action->arc, action->arc_type);
    seq_text_add(l->text, flags & SEQ_ACTION_AHEAD ? " toward ahead" : "");
    const char *pace = flags & SEQ_ACTION_SPEED ? "speed" : "over";
    if (!(flags & SEQ_ACTION_OWN_PACE))
        list_clause(l, flags & SEQ_ACTION_LAG ? "lag" : pace, action->time, SEQ_TYPE_NUMBER);
    list_clause(l, "ease", action->ease, SEQ_TYPE_EASE);
    list_clause(l, "delay", action->delay, SEQ_TYPE_NUMBER);
    list_clause(l, "timescale", action->timescale, SEQ_TYPE_NUMBER);
    list_clause(l, "overlap", action->overlap, SEQ_TYPE_NUMBER);
    seq_text_add(l->text, flags & SEQ_ACTION_YOYO ? " yoyo" : "");
}

static void list_slots(lister *l, const seq_instruction *at, seq_operand_kind kind,
                       seq_operand operand, uint32_t width)
{
    if (kind == SEQ_ARG_ARGS || kind == SEQ_ARG_HEARD) {
        const seq_symbol *callee = &l->program->symbols.at[at->b];
        list_row(l, operand, callee->count, SEQ_TYPE_NONE, callee + 1);
    } else if (kind == SEQ_ARG_MEMBERS) {
        list_row(l, operand, at->c, (seq_type)at->type, NULL);
    } else if (kind == SEQ_ARG_INT) {
        list_value(l, operand, (seq_type)at->type);
    } else if (width > 2 || kind == SEQ_ARG_TABLE) {
        list_row(l, operand, width, SEQ_TYPE_NONE, NULL);
    } else {
        list_value(l, operand, width == 2 ? SEQ_TYPE_VEC3 : SEQ_TYPE_NONE);
    }
}

static void list_operand(lister *l, uint32_t pc, seq_operand_kind kind, uint32_t operand)
{
    const seq_program *program = l->program;
    const seq_instruction *at = &program->code.at[pc];
    uint32_t width =
        seq_operand_width(program, &program->bodies.at[l->printer->owners[pc]], at, kind);
    if (kind == SEQ_ARG_ITEMS) {
        for (uint32_t i = operand; i < operand + at->b; i++) {
            list_separator(l);
            list_value(l, program->items.at[i].operand, (seq_type)program->items.at[i].type);
        }
    } else if (kind == SEQ_ARG_JUMP || kind == SEQ_ARG_BODY) {
        list_separator(l);
        uint32_t target = kind == SEQ_ARG_BODY ? program->bodies.at[operand].end : operand;
        seq_text_format(l->text, "-> %u", (unsigned)target);
    } else if (kind == SEQ_ARG_ACTION) {
        list_separator(l);
        list_action(l, &program->actions.at[operand]);
    } else if (seq_operand_symbol_kinds(kind)) {
        list_separator(l);
        seq_print_name(l->text, program, operand);
    } else if (width && operand != SEQ_NO_OPERAND) {
        list_separator(l);
        list_slots(l, at, kind, operand, width);
    }
}

static void list_source_line(lister *l, seq_offset offset, int indent)
{
    if (offset == SEQ_NO_INDEX)
        return;
    seq_source line = seq_program_line_at(l->program, offset);
    if (line.text == l->last_line)
        return;
    l->last_line = line.text;
    size_t blank = 0;
    while (blank < line.size && blank < MOST_SKIPPED_BLANKS &&
           (line.text[blank] == ' ' || line.text[blank] == '\t'))
        blank++;
    seq_text_format(l->text, "%*s; line %u: ", 8 + indent, "",
                    (unsigned)seq_program_place(l->program, offset).line);
    seq_print_cut(l->text, line.text + blank, line.size - blank, LISTED_SOURCE_BYTES);
    seq_print_line_end(l->printer);
}

static void list_instruction(lister *l, uint32_t pc, int indent)
{
    const seq_instruction *at = &l->program->code.at[pc];
    const seq_op_row *row = &seq_op_rows[at->op];
    /* The end of a body has the place of its start, which would show that line again. */
    if (at->op != SEQ_OP_END && at->op != SEQ_OP_DONE && at->op != SEQ_OP_REST)
        list_source_line(l, at->place, indent);
    seq_text_format(l->text, "%6u  %*s", (unsigned)pc, indent, "");
    size_t start = l->text->size;
    seq_text_add(l->text, row->name);
    if (at->mode)
        seq_text_format(l->text, "/%u", at->mode);
    static const char spaces[] = "            ";
    size_t used = l->text->size - start;
    l->separator = used < sizeof spaces - 1 ? spaces + used : " ";
    for (size_t i = 0; i < SEQ_OPERAND_COUNT; i++)
        list_operand(l, pc, (seq_operand_kind)row->kinds[i], seq_instruction_operand(at, i));
    seq_print_line_end(l->printer);
}

static void list_routine_heading(lister *l, const seq_body *body)
{
    seq_print_line_end(l->printer);
    l->last_line = NULL;
    if (body->kind == SEQ_BODY_INIT) {
        seq_text_add(l->text, "initial values  ;");
        return;
    }
    seq_print_declaration(l->text, l->program, body->symbol);
    seq_place place = seq_program_place(l->program, l->program->symbols.at[body->symbol].place);
    seq_text_add(l->text, "  ; ");
    seq_print_word(l->text, place.file);
    seq_text_format(l->text, ":%u,", (unsigned)place.line);
}

static void list_heading(lister *l, const seq_body *body, int indent)
{
    static const char kinds[][8] = {"handler", "async", "pass", "job", "branch", "defer"};
    if (body->kind <= SEQ_BODY_STATE)
        list_routine_heading(l, body);
    else
        seq_text_format(l->text, "%*s%s:%s", 7 + indent, "", kinds[body->kind - SEQ_BODY_HANDLER],
                        body->kind < SEQ_BODY_BRANCH ? "  ;" : "");
    if (body->kind < SEQ_BODY_BRANCH)
        seq_text_format(l->text, " %u slot%s", (unsigned)body->slots, body->slots == 1 ? "" : "s");
    for (uint32_t i = 0; i < body->capture_count; i++) {
        seq_capture capture = l->program->captures.at[body->first_capture + i];
        seq_text_format(l->text, ", r%u = ", (unsigned)capture.to);
        list_value(l, capture.from, SEQ_TYPE_NONE);
    }
    seq_print_line_end(l->printer);
}

static int body_indent(const seq_program *program, const seq_body *body)
{
    int indent = 0;
    for (; body->kind > SEQ_BODY_STATE && indent < 2 * DEEPEST_INDENT; indent += 2)
        body = &program->bodies.at[body->parent];
    return indent;
}

static void list_declarations(lister *l)
{
    const seq_program *program = l->program;
    for (uint32_t i = 0; i < program->literals.count; i++)
        l->globals[program->literals.at[i].global].literal = i + 1;
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        const seq_symbol *symbol = &program->symbols.at[i];
        if (symbol->kind != SEQ_KIND_PARAMETER &&
            seq_operand_space(symbol->value) == SEQ_SPACE_GLOBAL)
            l->globals[seq_operand_slot(symbol->value)].symbol = i + 1;
        if (i > SEQ_MAIN_SYMBOL && symbol->body == SEQ_NO_INDEX &&
            symbol->kind < SEQ_KIND_PARAMETER) {
            seq_print_declaration(l->text, program, i);
            seq_print_line_end(l->printer);
        }
    }
}

void seq_print_listing(seq_printer *printer)
{
    const seq_program *program = printer->program;
    size_t global_count = (size_t)program->global_slots + 1;
    lister l = {.printer = printer, .program = program, .text = &printer->text};
    l.globals = seq_print_scratch(printer, global_count, sizeof *l.globals);
    if (!l.globals)
        return;
    seq_text_format(l.text, "; %u instructions, %u constant slots, %u global slots",
                    (unsigned)program->code.count, (unsigned)program->constants.count,
                    (unsigned)program->global_slots);
    seq_print_line_end(printer);
    list_declarations(&l);
    for (uint32_t pc = 0; pc < program->code.count && printer->status == SEQ_OK; pc++) {
        const seq_body *body = &program->bodies.at[printer->owners[pc]];
        int indent = body_indent(program, body);
        if (body->start == pc)
            list_heading(&l, body, indent);
        list_instruction(&l, pc, indent);
    }
    seq_free(&printer->memory, l.globals, global_count * sizeof *l.globals);
}
