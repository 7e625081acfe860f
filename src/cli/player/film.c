/* seqrun preview: the page of player/, with a run's data in it. player/film.js describes that. */
#include "cli/player/film.h"
#include "cli/base/progress.h"
#include "cli/base/text.h"
#include "cli/player/pack.h"
#include "cli/timeline/chart.h"
#include "cli/timeline/eases.h"

#include "player_page.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOLERANCE 0.0005F

typedef struct player_page {
    const cli_recording *recording;
    const motion_bake *bake;
    cli_chart chart;
    ARRAY(seq_source) files;
    json_t *host_actions; /* a set of their names */
} player_page;

/* The program's last sources are the statements of the command line. */
static void list_files(player_page *page, const cli_script *script)
{
    seq_source source;
    while (seq_program_source(script->program, page->files.count, &source))
        array_push(page->files, source);
    page->files.count -= script->first_emit + script->options->emits.count;
}

static int parts_of(const run_property *property)
{
    if (property->id == SEQ_ROTATION)
        return 4;
    const char *parts = type_parts(property->type);
    return *parts ? (int)strlen(parts) : 1;
}

/* ---- The header, in JSON ------------------------------------------------------------------ */

static json_t *json_safe(const char *text)
{
    char *safe = safe_text(text);
    json_t *value = allocated(json_string(safe));
    free(safe);
    return value;
}

/* These three take over the values that they are given, and exit if there is no memory. */
static json_t *json_made(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    json_t *value = allocated(json_vpack_ex(NULL, 0, format, values));
    va_end(values);
    return value;
}

static void json_push(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        out_of_memory();
}

static void json_put(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new_nocheck(object, name, value) != 0)
        out_of_memory();
}

static json_t *names_json(const name_table *names)
{
    json_t *list = json_made("[]");
    for (name_id id = 0; id < names->starts.count; id++)
        json_push(list, json_safe(names_text(names, id)));
    return list;
}

static json_t *ease_json(const seq_vm *vm, seq_ease ease)
{
    ease_plot plot = plot_ease(vm, ease);
    json_t *heights = json_made("[]");
    for (size_t i = 0; i < COUNT_OF(plot.heights); i++)
        json_push(heights, json_real(round(plot.heights[i] * 100.0) / 100));
    char *name = ease_text(vm, ease);
    json_t *json = json_made("{s:o, s:o}", "name", json_safe(name), "heights", heights);
    free(name);
    return json;
}

static int file_number(const player_page *page, const cli_origin *origin)
{
    for (size_t i = 0; origin->line > 0 && i < page->files.count; i++)
        if (strcmp(page->files.at[i].name, recording_text(page->recording, origin->file)) == 0)
            return (int)i;
    return -1;
}

static json_t *host_actions_of(const seq_program *program)
{
    json_t *names = json_made("{}");
    seq_declaration item;
    for (size_t i = 0; seq_program_declaration(program, i, &item); i++)
        if (item.kind == SEQ_KIND_ACTION)
            json_put(names, item.name, json_true());
    return names;
}

static bool is_hosted(const player_page *page, const cli_origin *origin)
{
    return json_object_get(page->host_actions, recording_text(page->recording, origin->name));
}

static json_t *origin_json(const player_page *page, const cli_origin *origin, json_int_t ease)
{
    const cli_recording *recording = page->recording;
    char *title = origin_title(recording, origin);
    json_t *json = json_made("{s:s, s:I, s:b, s:i, s:I}", "kind", what_word(origin->what), "ease",
                             ease, "yoyo", (int)origin->yoyo, "file", file_number(page, origin),
                             "line", (json_int_t)origin->line);
    json_put(json, "hosted",
             json_boolean(origin->what == SEQ_WHAT_CALL && is_hosted(page, origin)));
    json_put(json, "title", json_safe(title));
    json_put(json, "name", json_safe(recording_text(recording, origin->name)));
    json_put(json, "state", json_safe(recording_text(recording, origin->state)));
    json_put(json, "property", json_safe(recording_text(recording, origin->property)));
    free(title);
    return json;
}

static void put_origins(json_t *header, const player_page *page)
{
    const cli_recording *recording = page->recording;
    json_t *origins = json_made("[]");
    json_t *eases = json_made("[]");
    name_table seen = {0};
    for (size_t i = 0; i < recording->origins.count; i++) {
        const cli_origin *origin = &recording->origins.at[i];
        json_int_t ease = -1;
        if (is_action(origin->what))
            ease = names_add_key(&seen, &origin->ease, sizeof origin->ease);
        if (ease == (json_int_t)json_array_size(eases))
            json_push(eases, ease_json(recording->run.vm, origin->ease));
        json_push(origins, origin_json(page, origin, ease));
    }
    names_free(&seen);
    json_put(header, "sites", origins);
    json_put(header, "eases", eases);
}

static json_t *rows_json(const cli_chart *chart)
{
    json_t *rows = json_made("[]");
    for (size_t i = 0; i < chart->rows.count; i++) {
        const chart_row *row = &chart->rows.at[i];
        json_int_t origin = row->kind == ROW_LANE ? -1 : row->origin - chart->recording->origins.at;
        json_push(rows,
                  json_made("{s:b, s:b, s:s, s:s, s:s, s:I}", "marks", row->kind == ROW_MARKS,
                            "inLane", row->in_lane, "channel", chart_text(chart, row->channel),
                            "subject", chart_text(chart, row->subject), "label",
                            chart_text(chart, row->label), "site", origin));
    }
    return rows;
}

static json_t *property_json(const run_property *property)
{
    const char *type = holds_numbers(property->type) ? "numbers" : "text";
    if (property->id == SEQ_ROTATION || property->type == SEQ_TYPE_COLOR)
        type = property->id == SEQ_ROTATION ? "rotation" : "color";
    return json_made("{s:o, s:s, s:i}", "name", json_safe(property->name), "type", type, "parts",
                     parts_of(property));
}

static json_t *pool_state_json(const pool_log *log, pool_state of)
{
    return json_made("{s:I, s:o, s:o}", "object", (json_int_t)of.object, "pool",
                     json_safe(names_text(&log->names, of.pool)), "state",
                     json_safe(names_text(&log->names, of.state)));
}

static void put_pools(json_t *header, const pool_log *log)
{
    json_t *weights = json_made("[]");
    json_t *requests = json_made("[]");
    for (size_t i = 0; i < log->weights.count; i++)
        json_push(weights, pool_state_json(log, log->weights.at[i].of));
    for (size_t i = 0; i < log->requests.count; i++) {
        const pool_request *request = &log->requests.at[i];
        json_t *json = pool_state_json(log, request->of);
        json_put(json, "source", json_safe(names_text(&log->names, request->source)));
        json_put(json, "priority", json_real(fmax(fmin(request->priority, 1e308), -1e308)));
        json_put(json, "start", json_integer(request->start));
        json_put(json, "end", json_integer(request->end));
        json_put(json, "due", request->due == SEQ_NEVER ? json_null() : json_integer(request->due));
        json_push(requests, json);
    }
    json_put(header, "weights", weights);
    json_put(header, "requests", requests);
}

static void put_lists(json_t *header, const player_page *page)
{
    const cli_run *run = &page->recording->run;
    json_t *files = json_made("[]");
    json_t *objects = json_made("[]");
    json_t *properties = json_made("[]");
    json_t *outcomes = json_made("[]");
    for (size_t i = 0; i < page->files.count; i++)
        json_push(files, json_safe(page->files.at[i].name));
    for (size_t i = 0; i < run->objects.count; i++)
        json_push(objects, json_safe(run->objects.at[i].name));
    for (size_t i = 0; i < run->properties.count; i++)
        json_push(properties, property_json(&run->properties.at[i]));
    for (seq_outcome outcome = SEQ_RUNNING; outcome <= SEQ_FAILED; outcome++)
        json_push(outcomes, json_string(outcome_word(outcome)));
    json_put(header, "files", files);
    json_put(header, "objects", objects);
    json_put(header, "properties", properties);
    json_put(header, "outcomes", outcomes);
    json_put(header, "names", names_json(&page->recording->names));
    json_put(header, "texts", names_json(&page->bake->texts));
    json_put(header, "rows", rows_json(&page->chart));
}

/* Only a `<` can end a script element, and JSON has one only inside a string. */
static int write_escaped(const char *text, size_t size, void *file)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", file);
        else
            putc_unlocked(text[i], file);
    }
    return 0;
}

static void write_header(FILE *file, const player_page *page)
{
    const cli_run *run = &page->recording->run;
    const cli_options *options = run->script->options;
    json_t *header = json_made("{s:o}", "title", json_safe(run->script->name));
    json_put(header, "seed", json_string(whole_text(options->seed).text));
    json_put(header, "end", json_integer(run->end));
    json_put(header, "frame", json_integer(frame_time(options, 1)));
    json_put(header, "reason", json_string(reason_word(run->reason)));
    json_put(header, "tolerance", json_real(page->bake->tolerance));
    json_put(header, "rowsLeftOut", json_integer((json_int_t)page->chart.rows_left_out));
    put_lists(header, page);
    put_origins(header, page);
    put_pools(header, &page->bake->pools);
    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(9);
    if (json_dump_callback(header, write_escaped, file, flags) != 0)
        out_of_memory();
    json_decref(header);
}

/* ---- The rest, packed --------------------------------------------------------------------- */

/* `detail` is a span's outcome or a mark's text. */
static void pack_item(page_packer *packer, cli_span item, uint32_t detail, seq_time last_start)
{
    pack_time(packer, item.start - last_start);
    pack_time(packer, item.start - item.reached);
    pack_time(packer, item.end - item.start);
    pack_count(packer, item.origin);
    pack_signed(packer, item.object == NO_OBJECT ? -1 : (int64_t)item.object);
    pack_count(packer, item.channel);
    pack_count(packer, detail);
}

static void pack_timeline(page_packer *packer, const player_page *page)
{
    const cli_span *spans = page->recording->spans.at;
    pack_count(packer, page->recording->spans.count);
    for (size_t i = 0; i < page->recording->spans.count; i++)
        pack_item(packer, spans[i], spans[i].outcome, i > 0 ? spans[i - 1].start : 0);
    const cli_mark *marks = page->recording->marks.at;
    pack_count(packer, page->recording->marks.count);
    for (size_t i = 0; i < page->recording->marks.count; i++) {
        cli_mark mark = marks[i];
        cli_span item = {mark.time,   mark.time,    mark.time, mark.origin,
                         mark.object, mark.channel, SEQ_DONE};
        pack_item(packer, item, mark.text, i > 0 ? marks[i - 1].time : 0);
    }
    for (size_t i = 0; i < page->chart.rows.count; i++) {
        const chart_row *row = &page->chart.rows.at[i];
        pack_count(packer, row->count);
        for (size_t j = 0; j < row->count; j++)
            pack_count(packer, row->items[j] - (j > 0 ? row->items[j - 1] : 0));
    }
}

static void pack_property(page_packer *packer, const motion_bake *bake, uint32_t property)
{
    size_t objects = bake->run.objects.count;
    size_t keys = 0;
    for (uint32_t object = 0; object < objects; object++)
        keys += bake_keys(bake, (motion_target){object, property}).count;
    pack_count(packer, keys);
    for (uint32_t object = 0; object < objects; object++)
        pack_keys(packer, bake_keys(bake, (motion_target){object, property}),
                  parts_of(&bake->run.properties.at[property]));
}

static void pack_weights(page_packer *packer, const pool_log *log)
{
    size_t keys = 0;
    for (size_t i = 0; i < log->weights.count; i++)
        keys += log->weights.at[i].track.keys.count;
    pack_count(packer, keys);
    for (size_t i = 0; i < log->weights.count; i++) {
        const value_track *track = &log->weights.at[i].track;
        pack_keys(packer, (key_array){track->keys.at, track->keys.count}, 1);
    }
}

static void write_packed(FILE *file, const player_page *page)
{
    page_packer packer = {.file = file};
    for (size_t i = 0; i < page->files.count; i++)
        pack_text(&packer, page->files.at[i].text, page->files.at[i].size);
    pack_timeline(&packer, page);
    size_t properties = page->bake->run.properties.count;
    for (uint32_t property = 0; property < properties; property++) {
        progress_show("writing", (double)property / (double)properties);
        pack_property(&packer, page->bake, property);
    }
    pack_weights(&packer, &page->bake->pools);
    pack_finish(&packer);
}

static void write_lines(FILE *file, const char *const *lines)
{
    for (; *lines; lines++)
        fprintf(file, "%s\n", *lines);
}

static void write_page(FILE *file, player_page *page)
{
    list_files(page, page->recording->run.script);
    page->host_actions = host_actions_of(page->recording->run.script->program);
    chart_make(&page->chart, page->recording);
    write_lines(file, page_before_data);
    fputs("<script id=\"header\" type=\"application/json\">", file);
    write_header(file, page);
    fputs("</script>\n<script id=\"packed\" type=\"text/plain\">", file);
    write_packed(file, page);
    fputs("</script>\n", file);
    write_lines(file, page_after_data);
    chart_free(&page->chart);
    json_decref(page->host_actions);
    free(page->files.at);
}

exit_status preview_write(FILE *file, const cli_script *script, bool *written)
{
    cli_recording recording;
    exit_status status = recording_make(&recording, script);
    if (status != STATUS_OK)
        return status;
    motion_survey survey;
    bool surveyed;
    status = survey_make(&survey, script, true, &surveyed);
    if (surveyed) {
        motion_bake bake;
        player_page page = {.recording = &recording, .bake = &bake};
        status = bake_make(&bake, script, &survey, (bake_setup){TOLERANCE, true});
        *written = status == STATUS_OK;
        if (*written) {
            write_page(file, &page);
            bake_free(&bake);
        }
        survey_free(&survey);
    }
    return worse(status, recording_free(&recording));
}
