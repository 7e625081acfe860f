/* The header of a film: its names and small tables, in JSON. */
#include "cli/base/text.h"
#include "cli/player/film.h"
#include "cli/player/json.h"
#include "cli/timeline/eases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What the origins need to know of the script's declarations. */
typedef struct script_index {
    name_table files, host_actions;
} script_index;

static bool has_name(const name_table *names, const char *name, name_id *id)
{
    *id = names_find_key(names, name, strlen(name));
    return *id != NO_NAME;
}

static json_t *time_json(seq_time time)
{
    return time == SEQ_NEVER ? json_null() : json_integer(time);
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

static json_t *origin_json(const cli_recording *recording, const script_index *index,
                           const cli_origin *origin)
{
    const char *name = recording_text(recording, origin->name);
    name_id file;
    name_id action;
    bool has_file =
        origin->line > 0 && has_name(&index->files, recording_text(recording, origin->file), &file);
    bool is_hosted = origin->what == SEQ_WHAT_CALL && has_name(&index->host_actions, name, &action);
    json_t *json = json_made("{s:s, s:b, s:b, s:i, s:I}", "kind", what_word(origin->what), "yoyo",
                             (int)origin->yoyo, "hosted", is_hosted, "file",
                             has_file ? (int)file : -1, "line", (json_int_t)origin->line);
    char *title = origin_title(recording, origin);
    json_put(json, "title", json_safe(title));
    json_put(json, "name", json_safe(name));
    json_put(json, "state", json_safe(recording_text(recording, origin->state)));
    json_put(json, "property", json_safe(recording_text(recording, origin->property)));
    json_put(json, "manner", json_string(manner_word(origin->manner)));
    free(title);
    return json;
}

static void put_origins(json_t *header, const cli_recording *recording, const script_index *index)
{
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
        json_t *json = origin_json(recording, index, origin);
        json_put(json, "ease", json_integer(ease));
        json_push(origins, json);
    }
    names_free(&seen);
    json_put(header, "origins", origins);
    json_put(header, "eases", eases);
}

/* The stage is a flat frame if the script has `let screen = (WIDTH, HEIGHT)`. */
static json_t *screen_json(seq_vm *vm)
{
    seq_vec3 size = seq_variable_get(vm, seq_name_find(vm, "screen")).as.vector;
    bool is_frame = size.x > 0 && size.y > 0 && isfinite(size.x + size.y);
    return is_frame ? json_made("[f, f]", (double)size.x, (double)size.y) : json_null();
}

static void put_script(json_t *header, const cli_recording *recording)
{
    const cli_script *script = recording->run.script;
    script_index index = {0};
    seq_source source;
    for (size_t i = 0, count = script_file_count(script); i < count; i++) {
        seq_program_source(script->program, i, &source);
        names_add(&index.files, source.name);
    }
    json_put(header, "screen", json_null());
    seq_declaration item;
    for (size_t i = 0; seq_program_declaration(script->program, i, &item); i++) {
        if (item.kind == SEQ_KIND_ACTION)
            names_add(&index.host_actions, item.name);
        if (item.kind == SEQ_KIND_LET && item.type == SEQ_TYPE_VEC2 &&
            strcmp(item.name, "screen") == 0)
            json_put(header, "screen", screen_json(recording->run.vm));
    }
    json_put(header, "files", names_json(&index.files));
    put_origins(header, recording, &index);
    names_free(&index.files);
    names_free(&index.host_actions);
}

static json_t *rows_json(const cli_chart *chart)
{
    json_t *rows = json_made("[]");
    for (size_t i = 0; i < chart->rows.count; i++) {
        const chart_row *row = &chart->rows.at[i];
        json_int_t origin = row->has_one_line ? row->origin - chart->recording->origins.at : -1;
        json_push(rows,
                  json_made("{s:b, s:b, s:s, s:s, s:s, s:I}", "marks", row->kind == ROW_MARKS,
                            "inLane", row->in_lane, "channel", chart_text(chart, row->channel),
                            "subject", chart_text(chart, row->subject), "label",
                            chart_text(chart, row->label), "origin", origin));
    }
    return rows;
}

static const char *type_word(seq_property property, seq_type type)
{
    if (property == SEQ_ROTATION)
        return "rotation";
    switch (type) {
    case SEQ_TYPE_NUMBER:
        return "number";
    case SEQ_TYPE_VEC2:
    case SEQ_TYPE_VEC3:
        return "vector";
    case SEQ_TYPE_COLOR:
        return "color";
    case SEQ_TYPE_OBJECT:
        return "object";
    default:
        return "text";
    }
}

static json_t *value_json(const char *name, seq_property property, seq_type type)
{
    return json_made("{s:o, s:s, s:i}", "name", json_safe(name), "type", type_word(property, type),
                     "parts", film_parts(property, type));
}

static void put_variables(json_t *header, const run_history *history)
{
    const cli_run *run = &history->recording.run;
    json_t *variables = json_made("[]");
    for (size_t i = 0; i < run->variables.count; i++)
        json_push(variables, value_json(run->variables.at[i].name, SEQ_NO_PROPERTY,
                                        run->variables.at[i].type));
    json_put(header, "variables", variables);
    json_put(header, "variableTexts", names_json(&history->variables.texts));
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
        json_push(requests, json);
    }
    json_put(header, "weights", weights);
    json_put(header, "requests", requests);
}

static void put_stage(json_t *header, const cli_film *film)
{
    const cli_run *run = &film->history.recording.run;
    json_t *objects = json_made("[]");
    json_t *properties = json_made("[]");
    json_t *images = json_made("[]");
    for (size_t i = 0; i < run->objects.count; i++)
        json_push(objects, json_safe(run->objects.at[i].name));
    for (size_t i = 0; i < run->properties.count; i++) {
        const run_property *property = &run->properties.at[i];
        json_push(properties, value_json(property->name, property->id, property->type));
    }
    for (size_t i = 0; i < film->images.count; i++)
        json_push(images, json_made("{s:I, s:s}", "text", (json_int_t)film->images.at[i].name,
                                    "type", film->images.at[i].type));
    if (run->parent_property != NO_NAME)
        json_put(header, "parent", json_integer(run->parent_property));
    json_put(header, "objects", objects);
    json_put(header, "properties", properties);
    json_put(header, "images", images);
    json_put(header, "texts", names_json(&film->bake.texts));
}

void film_write_header(FILE *file, const cli_film *film)
{
    const cli_recording *recording = &film->history.recording;
    const cli_run *run = &recording->run;
    const cli_options *options = run->script->options;
    json_t *outcomes = json_made("[]");
    for (seq_outcome outcome = SEQ_RUNNING; outcome <= SEQ_FAILED; outcome++)
        json_push(outcomes, json_string(outcome_word(outcome)));
    json_t *header =
        json_made("{s:o, s:o}", "title", json_safe(run->script->name), "outcomes", outcomes);
    json_put(header, "seed", json_string(whole_text(options->seed).text));
    json_put(header, "start", json_integer(run->start));
    json_put(header, "end", json_integer(run->end));
    json_put(header, "frame", json_integer(frame_time(options, 1)));
    json_put(header, "reason", json_string(reason_word(run->reason)));
    json_put(header, "tolerance", json_real(film->bake.tolerance));
    json_put(header, "sampled", json_boolean(film->history.is_sampled));
    json_put(header, "assignmentsUntil", time_json(recording->assignments_until));
    json_put(header, "fullAt", time_json(recording->full_at));
    json_put(header, "names", names_json(&recording->names));
    json_put(header, "rows", rows_json(&film->chart));
    json_put(header, "rowsLeftOut", json_integer((json_int_t)film->chart.rows_left_out));
    put_script(header, recording);
    put_stage(header, film);
    put_variables(header, &film->history);
    put_pools(header, &film->history.pools);
    json_write(file, header);
}
