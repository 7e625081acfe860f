/* Gathering errors and warnings, and sending them. */
#include "compiler/messages.h"

#include "program/report.h"

enum { LONGEST_QUOTE = 60 };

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
                            .note_place = SEQ_NO_INDEX,
                            .text = {.at = made->bytes[0], .capacity = SEQ_COMPLAINT_BYTES},
                            .note = {.at = made->bytes[1], .capacity = SEQ_COMPLAINT_BYTES}};
    *link = made;
    seq_text_vformat(&made->text, format, values);
}

void seq_complain(seq_unit *unit, seq_extent at, const char *format, ...)
{
    unit->latest = NULL;
    if (unit->halted)
        return;
    if (++unit->errors > SEQ_MAX_MESSAGES || unit->is_muted) {
        unit->halted = !unit->is_analysis;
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
    if (unit->halted || unit->quiet || unit->is_muted || ++unit->warnings > SEQ_MAX_MESSAGES)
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
    char bytes[SEQ_COMPLAINT_BYTES];
    seq_text text = {.at = bytes, .capacity = sizeof bytes};
    va_list values;
    va_start(values, format);
    seq_text_vformat(&text, format, values);
    va_end(values);
    seq_report report = {.place = SEQ_NO_INDEX, .file = name, .text = seq_text_string(&text)};
    seq_report_send((seq_reporter){options->on_message, options->user}, NULL, &report);
}

void seq_withdraw_complaints(seq_unit *unit, seq_offset from, uint32_t errors)
{
    seq_complaint **link = &unit->complaints;
    while (*link && (*link)->at.start < from)
        link = &(*link)->next;
    *link = unit->latest = NULL;
    unit->errors = errors;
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
    if (guess->best && unit->latest) {
        seq_text_format(&unit->latest->text, "; did you mean '%s'?", guess->best);
        unit->latest->replacement = guess->best;
    }
    return guess->best != NULL;
}
