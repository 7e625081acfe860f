/* seq_program_write, and the buffering and naming that the listing and the graph share. */
#include "tools/print.h"

#include "program/relay.h"
#include "program/seqc.h"

enum { PRINT_CHUNK_BYTES = 1 << 14, PRINTED_WORD_BYTES = 256 };

static void print_flush(seq_printer *printer)
{
    seq_text *text = &printer->text;
    if (printer->status == SEQ_OK && !seq_text_is_whole(text))
        printer->status = SEQ_ERR_MEMORY;
    if (printer->status == SEQ_OK && text->size &&
        !printer->writer(printer->user, text->at, text->size))
        printer->status = SEQ_ERR_FILE;
    seq_text_clear(text);
}

void seq_print_line_end(seq_printer *printer)
{
    seq_text_add(&printer->text, "\n");
    if (printer->text.size >= PRINT_CHUNK_BYTES)
        print_flush(printer);
}

void *seq_print_scratch(seq_printer *printer, size_t count, size_t item_size)
{
    void *block = seq_alloc(&printer->memory, count * item_size);
    if (block)
        return memset(block, 0, count * item_size);
    printer->status = SEQ_ERR_MEMORY;
    return NULL;
}

size_t seq_print_size(const char *string, size_t most)
{
    const char *end = memchr(string, '\0', most);
    return end ? (size_t)(end - string) : most;
}

void seq_print_cut(seq_text *text, const char *bytes, size_t size, size_t most)
{
    size_t kept = size < most ? size : most;
    while (kept && kept < size && (bytes[kept] & 0xC0) == 0x80)
        kept--;
    seq_text_add_safe(text, bytes, kept);
    seq_text_add(text, kept < size ? "..." : "");
}

void seq_print_word(seq_text *text, const char *word)
{
    seq_print_cut(text, word, seq_print_size(word, PRINTED_WORD_BYTES + 1), PRINTED_WORD_BYTES);
}

static void print_own_name(seq_text *text, const seq_program *program, const seq_symbol *symbol)
{
    seq_print_word(text, seq_program_string(program, symbol->name));
}

void seq_print_name(seq_text *text, const seq_program *program, uint32_t symbol)
{
    const seq_symbol *named = &program->symbols.at[symbol];
    if (named->kind == SEQ_KIND_STATE) {
        print_own_name(text, program, &program->symbols.at[named->owner]);
        seq_text_add(text, ".");
    }
    print_own_name(text, program, named);
}

void seq_print_declaration(seq_text *text, const seq_program *program, uint32_t symbol)
{
    static const char words[][sizeof "extern action"] = {
        "property", "let",   "var",       "object",        "group",    "channel",
        "event",    "let",   "extern",    "extern action", "sequence", "brain",
        "pool",     "state", "parameter", "expect",        "command",  "clip"};
    _Static_assert(SEQ_COUNT(words) == SEQ_KIND_CLIP + 1, "each kind has its word");
    const seq_symbol *declared = &program->symbols.at[symbol];
    seq_text_format(text, "%s ", words[declared->kind]);
    seq_print_name(text, program, symbol);
    if (seq_symbol_is_array(declared)) {
        seq_text_format(text, "[%u]", (unsigned)declared->count);
        return;
    }
    for (uint32_t i = 1; i <= declared->count && !seq_symbol_is_tweened(declared); i++) {
        seq_text_add(text, i == 1 ? "(" : ", ");
        print_own_name(text, program, &declared[i]);
        seq_text_format(text, ": %s%s", seq_type_name((seq_type)declared[i].type),
                        i == declared->count ? ")" : "");
    }
    bool is_called = declared->kind >= SEQ_KIND_EVENT;
    if (is_called ? declared->type != SEQ_TYPE_NONE : declared->kind <= SEQ_KIND_VAR)
        seq_text_format(text, "%s %s", is_called ? " ->" : ":",
                        seq_type_name((seq_type)declared->type));
}

static seq_status print_program(const seq_program *program, seq_format format, seq_writer *writer,
                                void *user)
{
    seq_body_map map;
    seq_status status = seq_body_map_make(&map, program);
    if (status != SEQ_OK)
        return status;
    seq_printer printer = {.program = program,
                           .owners = map.owners,
                           .memory = seq_memory_make(program->memory.allocator, 0),
                           .text.memory = &printer.memory,
                           .writer = writer,
                           .user = user};
    if (format == SEQ_FORMAT_LISTING)
        seq_print_listing(&printer);
    else
        seq_print_graph(&printer);
    print_flush(&printer);
    seq_text_free(&printer.text);
    seq_body_map_free(&map);
    return printer.status;
}

seq_status seq_program_write(const seq_program *program, seq_format format, seq_writer *writer,
                             void *user)
{
    if (!program || !writer || (uint32_t)format > SEQ_FORMAT_GRAPH)
        return SEQ_ERR_RANGE;
    if (format == SEQ_FORMAT_BYTECODE)
        return seq_seqc_write(program, writer, user);
    seq_writer_relay relay = {.writer = writer, .user = user};
    seq_float_mode_reset(&relay.host_mode);
    seq_status status = print_program(program, format, seq_relay_write, &relay);
    seq_float_mode_restore(&relay.host_mode);
    return status;
}
