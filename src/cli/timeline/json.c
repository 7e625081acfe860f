/* The timeline as JSON, one span or mark to a line. It is written as it goes, with each name
 * quoted only once, because a tree of a million spans would take seconds and gigabytes. */
#include "cli/base/text.h"
#include "cli/timeline/formats.h"

#include <stdlib.h>
#include <string.h>

typedef struct json_timeline {
    const cli_recording *recording;
    ARRAY(char) line;
    char **names;   /* quoted, by name_id; NULL until needed, like the next two */
    char **objects; /* by object number */
    char **titles;  /* the names of spans, by origin */
} json_timeline;

static void put(json_timeline *json, const char *lead, const char *value)
{
    size_t size = strlen(lead) + strlen(value);
    array_reserve(json->line, json->line.count + size + 1);
    stpcpy(stpcpy(json->line.at + json->line.count, lead), value);
    json->line.count += size;
}

static const char *quoted(char **known, const char *text)
{
    if (!*known)
        *known = json_text(text);
    return *known;
}

static const char *quoted_name(json_timeline *json, name_id name)
{
    return quoted(&json->names[name], recording_text(json->recording, name));
}

static const char *quoted_object(json_timeline *json, uint32_t object)
{
    return quoted(&json->objects[object], run_object_name(&json->recording->run, object));
}

static const char *quoted_title(json_timeline *json, const cli_span *span)
{
    const cli_origin *origin = &json->recording->origins.at[span->origin];
    if ((is_action(origin->what) || origin->what == SEQ_WHAT_HOLD) && span->object != NO_OBJECT)
        return quoted_object(json, span->object);
    if (origin->what != SEQ_WHAT_STATE)
        return quoted_name(json, origin->what == SEQ_WHAT_BLOCK ? 0 : origin->name);
    if (!json->titles[span->origin]) {
        char *title = origin_title(json->recording, origin);
        json->titles[span->origin] = json_text(title);
        free(title);
    }
    return json->titles[span->origin];
}

static void put_ending(json_timeline *json, const cli_origin *origin, uint32_t object)
{
    put(json, ", \"line\": ", whole_text(origin->line).text);
    put(json, ", \"file\": ", quoted_name(json, origin->file));
    if (object != NO_OBJECT)
        put(json, ", \"object\": ", quoted_object(json, object));
    if (origin->what == SEQ_WHAT_TWEEN)
        put(json, ", \"property\": ", quoted_name(json, origin->property));
    put(json, "}", "");
}

static void put_span(json_timeline *json, size_t index)
{
    const cli_span *span = &json->recording->spans.at[index];
    const cli_origin *origin = &json->recording->origins.at[span->origin];
    put(json, "{\"kind\": \"", what_word(origin->what));
    put(json, "\", \"name\": ", quoted_title(json, span));
    put(json, ", \"channel\": ", quoted_name(json, span->channel));
    put(json, ", \"start\": ", seconds_text(span->start).text);
    put(json, ", \"end\": ", seconds_text(span->end).text);
    put(json, ", \"status\": \"", outcome_word(span->outcome));
    put(json, "\"", "");
    if (origin->what == SEQ_WHAT_HOLD)
        put(json, ", \"timescale\": ", recording_text(json->recording, span->text));
    put_ending(json, origin, is_action(origin->what) ? NO_OBJECT : span->object);
}

static void put_mark(json_timeline *json, size_t index)
{
    const cli_mark *mark = &json->recording->marks.at[index];
    const cli_origin *origin = &json->recording->origins.at[mark->origin];
    put(json, "{\"kind\": \"", what_word(origin->what));
    put(json, "\", \"text\": ", quoted_name(json, mark->text));
    put(json, ", \"channel\": ", quoted_name(json, mark->channel));
    put(json, ", \"time\": ", seconds_text(mark->time).text);
    put_ending(json, origin, mark->object);
}

static void write_list(FILE *file, json_timeline *json, const char *name, size_t count,
                       void (*put_item)(json_timeline *, size_t))
{
    fprintf(file, ",\n \"%s\": [", name);
    for (size_t i = 0; i < count; i++) {
        json->line.count = 0;
        put(json, i > 0 ? "," : "", "\n  ");
        put_item(json, i);
        fwrite(json->line.at, 1, json->line.count, file);
    }
    fputc(']', file);
}

static void free_texts(char **texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(texts[i]);
    free(texts);
}

void timeline_json_write(FILE *file, const cli_recording *recording)
{
    const cli_run *run = &recording->run;
    json_timeline json = {
        .recording = recording,
        .names = allocate(recording->names.starts.count, sizeof(char *)),
        .objects = allocate(run->objects.count, sizeof(char *)),
        .titles = allocate(recording->origins.count, sizeof(char *)),
    };
    fprintf(file, "{\"end\": %s, \"reason\": \"%s\"", seconds_text(run->end).text,
            reason_word(run->reason));
    write_list(file, &json, "spans", recording->spans.count, put_span);
    write_list(file, &json, "marks", recording->marks.count, put_mark);
    fputs("}\n", file);
    free_texts(json.names, recording->names.starts.count);
    free_texts(json.objects, run->objects.count);
    free_texts(json.titles, recording->origins.count);
    free(json.line.at);
}
