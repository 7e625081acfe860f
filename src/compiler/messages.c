/* Gathering errors and warnings, and sending them. */
#include "compiler/messages.h"

#include "base/text.h"
#include "program/report.h"

enum { COMPLAINT_BYTES = 512, LONGEST_QUOTE = 60 };

struct seq_complaint {
    seq_complaint *next;
    seq_severity severity;
    seq_extent at;
    seq_offset note_place;
    seq_text text, note;
    char bytes[2][COMPLAINT_BYTES];
};

int seq_quoted_size(const seq_unit *unit, seq_extent extent)
{
    const char *text = seq_unit_text(unit, extent.start);
    uint32_t size = 0;
    for (; size < extent.end - extent.start && text[size] != '\n' && text[size] != '\r'; size++)
        if (size >= LONGEST_QUOTE && (text[size] & 0xC0) != 0x80)
            break;
    return (int)size;
}

SEQ_PRINTF(4, 0)
static void file_complaint(seq_unit *unit, seq_severity severity, seq_extent at, const char *format,
                           va_list values)
{
    seq_complaint *made = unit->latest = seq_unit_take(unit, sizeof *made);
    if (!made)
        return;
    seq_complaint **link = &unit->complaints;
    while (*link && (*link)->at.start <= at.start)
        link = &(*link)->next;
    *made = (seq_complaint){.next = *link,
                            .severity = severity,
                            .at = at,
                            .text = {.at = made->bytes[0], .capacity = COMPLAINT_BYTES},
                            .note = {.at = made->bytes[1], .capacity = COMPLAINT_BYTES}};
    *link = made;
    seq_text_vformat(&made->text, format, values);
}

void seq_complain(seq_unit *unit, seq_extent at, const char *format, ...)
{
    unit->latest = NULL;
    if (unit->halted)
        return;
    if (++unit->errors > SEQ_MAX_MESSAGES) {
        unit->halted = true;
        return;
    }
    va_list values;
    va_start(values, format);
    file_complaint(unit, SEQ_ERROR, at, format, values);
    va_end(values);
}

void seq_warn(seq_unit *unit, seq_extent at, const char *format, ...)
{
    unit->latest = NULL;
    if (unit->halted || unit->quiet || ++unit->warnings > SEQ_MAX_MESSAGES)
        return;
    va_list values;
    va_start(values, format);
    file_complaint(unit, SEQ_WARNING, at, format, values);
    va_end(values);
}

void seq_explain(seq_unit *unit, seq_offset place, const char *format, ...)
{
    if (!unit->latest)
        return;
    unit->latest->note_place = place;
    seq_text_clear(&unit->latest->note);
    va_list values;
    va_start(values, format);
    seq_text_vformat(&unit->latest->note, format, values);
    va_end(values);
}

void seq_complain_of_nesting(seq_unit *unit, seq_extent at)
{
    seq_complain(unit, at, "blocks, brackets and operators are nested too deeply; the limit is %d",
                 SEQ_MAX_NESTING);
    unit->halted = true;
}

void seq_complain_of_file(const seq_compile_options *options, const char *name, const char *format,
                          ...)
{
    char bytes[COMPLAINT_BYTES];
    seq_text text = {.at = bytes, .capacity = sizeof bytes};
    va_list values;
    va_start(values, format);
    seq_text_vformat(&text, format, values);
    va_end(values);
    seq_report report = {.place = SEQ_NO_INDEX, .file = name, .text = seq_text_string(&text)};
    seq_report_send((seq_reporter){options->on_message, options->user}, NULL, &report);
}

void seq_send_complaints(const seq_unit *unit)
{
    seq_reporter reporter = {unit->options->on_message, unit->options->user};
    for (const seq_complaint *each = unit->complaints; each; each = each->next) {
        seq_note notes[2] = {{each->note_place, seq_text_string(&each->note)}};
        seq_report report = {.severity = each->severity,
                             .place = each->at.start,
                             .size = each->at.end - each->at.start,
                             .text = seq_text_string(&each->text),
                             .notes = notes,
                             .note_count = each->note.size > 0};
        if (!each->next && unit->errors > SEQ_MAX_MESSAGES)
            notes[report.note_count++] = (seq_note){SEQ_NO_INDEX, "there are more errors"};
        else if (!each->next && unit->warnings > SEQ_MAX_MESSAGES)
            notes[report.note_count++] = (seq_note){SEQ_NO_INDEX, "there are more warnings"};
        seq_report_send(reporter, unit->program, &report);
    }
}

bool seq_suggest(seq_unit *unit, const seq_guess *guess)
{
    if (guess->best && unit->latest)
        seq_text_format(&unit->latest->text, "; did you mean '%s'?", guess->best);
    return guess->best != NULL;
}

static const char *const first_words[] = {
    "async",    "block",   "brain",    "break",   "call",      "channel", "continue",  "defer",
    "delay",    "destroy", "else",     "emit",    "event",     "expect",  "extern",    "fade",
    "finish",   "for",     "goto",     "group",   "if",        "import",  "let",       "loop",
    "object",   "on",      "parallel", "pause",   "pool",      "print",   "property",  "queue",
    "race",     "release", "repeat",   "request", "resume",    "return",  "rotate",    "scale",
    "sequence", "spawn",   "state",    "stop",    "timescale", "tint",    "translate", "tween",
    "var",      "wait",    "while"};

static const seq_alias foreign_words[] = {
    {"assert", "expect"},  {"await", "call"},     {"const", "let"},     {"def", "sequence"},
    {"elif", "else if"},   {"elseif", "else if"}, {"float", "var"},     {"fn", "sequence"},
    {"foreach", "for"},    {"forever", "loop"},   {"func", "sequence"}, {"function", "sequence"},
    {"include", "import"}, {"int", "var"},        {"local", "var"},     {"log", "print"},
    {"move", "translate"}, {"sleep", "delay"},    {"void", "sequence"}, {"yield", "delay"}};

static seq_guess guess_first_word(const char *typed)
{
    seq_guess guess = {.typed = typed};
    for (size_t i = 0; i < SEQ_COUNT(first_words); i++)
        seq_guess_try(&guess, first_words[i]);
    seq_guess_try_aliases(&guess, foreign_words, SEQ_COUNT(foreign_words));
    return guess;
}

bool seq_complain_if_misspelt(seq_unit *unit, seq_extent at, const char *word)
{
    seq_guess guess = guess_first_word(word);
    if (guess.best)
        seq_complain(unit, at, "no statement or declaration starts with '%s'", word);
    return seq_suggest(unit, &guess);
}
