/* Messages from the library, on standard error. */
#include "cli/run/messages.h"

#include "cli/base/progress.h"
#include "cli/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ERRORS_SHOWN = 20, MOST_PRINTS_SHOWN = 1000, LONGEST_EXCERPT = 160 };

void message_show(const seq_message *message)
{
    progress_clear();
    fflush(stdout);
    fputs(message->rendered, stderr);
}

/* A copy of a line, with a space for each tab. */
static char *source_line(const seq_source *source, uint32_t line)
{
    const char *text = source->text;
    size_t start = source->size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    size_t end = start;
    for (;; start = ++end) {
        while (end < source->size && text[end] != '\n' && text[end] != '\r')
            end++;
        if (--line == 0 || end == source->size)
            break;
        end += end + 1 < source->size && text[end] == '\r' && text[end + 1] == '\n';
    }
    char *copy = allocated(strndup(text + start, end - start));
    for (char *tab = strchr(copy, '\t'); tab; tab = strchr(tab, '\t'))
        *tab = ' ';
    return copy;
}

void source_error(const seq_source *source, uint32_t line, uint32_t column, const char *text)
{
    char *name = safe_text(source->name);
    char *code = source_line(source, line);
    char *safe_code = safe_text(code);
    safe_code[text_fit(safe_code, LONGEST_EXCERPT)] = '\0';
    char *caret = code;
    for (uint32_t i = 1; i < column && *caret; i++)
        for (caret++; (*caret & 0xc0) == 0x80;)
            caret++;
    *caret = '\0';
    char *lead = safe_text(code);
    lead[text_fit(lead, LONGEST_EXCERPT)] = '\0';
    char *rendered = formatted("%s:%u:%u: error: %s\n%5u | %s\n      | %*s^\n", name, line, column,
                               text, line, safe_code, (int)text_width(lead), "");
    message_show(&(seq_message){.rendered = rendered});
    free(rendered);
    free(lead);
    free(safe_code);
    free(code);
    free(name);
}

/* The same fault in each of 52 cards is worth reading once. */
static bool is_new(message_log *log, const seq_message *message)
{
    size_t known = log->shown.starts.count;
    return known < MOST_ERRORS_SHOWN && names_add(&log->shown, message->rendered) == known;
}

void log_add(message_log *log, const seq_message *message, seq_time time)
{
    if (message->severity == SEQ_PRINT) {
        if (++log->prints <= MOST_PRINTS_SHOWN)
            message_show(message);
    } else if (is_new(log, message)) {
        message_show(message);
        if (time != SEQ_NEVER)
            fprintf(stderr, "      = at %s s\n", rounded_seconds_text(time, 6).text);
    } else {
        log->repeats++;
    }
}

void log_close(message_log *log)
{
    if (log->prints > MOST_PRINTS_SHOWN)
        note("prints not shown: %s; the timeline has them all",
             count_text(log->prints - MOST_PRINTS_SHOWN).text);
    if (log->repeats > 0)
        note("further errors not shown: %s", count_text(log->repeats).text);
    names_free(&log->shown);
}
