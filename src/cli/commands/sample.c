/* seqrun sample: property values over time, as CSV, written row by row as the VM steps. */
#include "cli/base/progress.h"
#include "cli/base/text.h"
#include "cli/commands/commands.h"
#include "cli/run/run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Stands for OBJECT.quaternion, which is no property of the script's. */
static const run_property quaternion = {.id = SEQ_NO_PROPERTY, .name = "quaternion"};

/* The columns for one property of one object, both by their numbers in a run, or for a `var`. */
typedef struct watch {
    uint32_t object;   /* NO_OBJECT for a `var` */
    uint32_t property; /* past the last for the quaternion; or the number of the `var` */
    char part;         /* 'x', or 0 for all */
} watch;

typedef ARRAY(watch) watch_array;

typedef struct sample_plan {
    watch_array watches;
    seq_time end;
    bool has_trial;      /* which has then reported the run's errors */
    exit_status verdict; /* of the trial */
} sample_plan;

static const run_property *property_of(const cli_run *run, uint32_t number)
{
    return number < run->properties.count ? &run->properties.at[number] : &quaternion;
}

static const char *parts_of(const cli_run *run, const watch *column)
{
    if (column->object == NO_OBJECT)
        return type_parts(run->variables.at[column->property].type);
    const run_property *property = property_of(run, column->property);
    return property == &quaternion ? "xyzw" : type_parts(property->type);
}

/* ---- Choosing the columns ----------------------------------------------------------------- */

static void watch_changes(const cli_run *run, watch_array *watches)
{
    number_array changing = {0};
    for (uint32_t i = 0; i < run->properties.count; i++)
        if (run->properties.at[i].changed.count > 0)
            array_push(changing, i);
    for (uint32_t object = 0; object < run->declared_objects; object++)
        for (size_t i = 0; i < changing.count; i++)
            if (run_changed(&run->properties.at[changing.at[i]], object))
                array_push(*watches, (watch){object, changing.at[i], 0});
    free(changing.at);
    for (uint32_t i = 0; i < run->variables.count; i++)
        if (run->variables.at[i].is_tweened)
            array_push(*watches, (watch){NO_OBJECT, i, 0});
}

/* Adds `column` for the object of that name, or for each member of the array. */
static exit_status watch_objects(const cli_run *run, const char *name, watch column,
                                 watch_array *watches)
{
    column.object = run_object_number(run, seq_find(run->vm, name));
    if (column.object != NO_OBJECT) {
        array_push(*watches, column);
        return STATUS_OK;
    }
    size_t before = watches->count;
    seq_guess near = {.typed = name};
    for (column.object = 0; column.object < run->objects.count; column.object++) {
        const run_object *object = &run->objects.at[column.object];
        if (strcmp(object->family, name) == 0)
            array_push(*watches, column);
        else if (watches->count == before)
            seq_guess_try(&near, strchr(name, '[') ? object->name : object->family);
    }
    if (watches->count > before)
        return STATUS_OK;
    return fail_guessing(&near, "--watch: no object is named '%s'", name);
}

/* `part` may be NULL. */
static exit_status choose_part(const cli_run *run, watch *column, const char *name,
                               const char *part)
{
    if (part && (strlen(part) != 1 || !strchr(parts_of(run, column), *part)))
        return fail(STATUS_USAGE, "--watch: %s has no part '%s'", name, part);
    column->part = *(part ? part : "");
    return STATUS_OK;
}

/* `path` is PROPERTY or PROPERTY.PART, and is cut apart. */
static exit_status watch_property(const cli_run *run, const char *object, char *path,
                                  watch_array *watches)
{
    seq_guess near = {.typed = text_cut(&path, '.')};
    for (watch column = {0}; column.property <= run->properties.count; column.property++) {
        const char *name = property_of(run, column.property)->name;
        seq_guess_try(&near, name);
        if (strcmp(name, near.typed) != 0)
            continue;
        exit_status status = choose_part(run, &column, name, path);
        return status == STATUS_OK ? watch_objects(run, object, column, watches) : status;
    }
    return fail_guessing(&near, "--watch: no property is named '%s'", near.typed);
}

/* `path` is OBJECT.PROPERTY or VAR, perhaps with .PART, and is cut apart. */
static exit_status watch_path(const cli_run *run, char *path, watch_array *watches)
{
    seq_guess near = {.typed = text_cut(&path, '.')};
    for (watch column = {.object = NO_OBJECT}; column.property < run->variables.count;
         column.property++) {
        const char *name = run->variables.at[column.property].name;
        seq_guess_try(&near, name);
        if (strcmp(name, near.typed) != 0)
            continue;
        exit_status status = choose_part(run, &column, name, path);
        array_push(*watches, column);
        return status;
    }
    if (path)
        return watch_property(run, near.typed, path, watches);
    return fail_guessing(
        &near, "--watch: '%s' is not OBJECT.PROPERTY, such as hero.position, or a var", near.typed);
}

static exit_status watch_named(const cli_run *run, watch_array *watches)
{
    const word_array *paths = &run->script->options->watch;
    exit_status status = STATUS_OK;
    for (size_t i = 0; i < paths->count && status == STATUS_OK; i++) {
        char *path = copied(paths->at[i]);
        status = watch_path(run, path, watches);
        free(path);
    }
    return status;
}

/* Finds the columns and the time of the last row, by a trial run if the options leave one open. */
static exit_status make_plan(sample_plan *plan, const cli_script *script)
{
    const cli_options *options = script->options;
    size_t times = options->at.count;
    plan->end = times > 0 ? options->at.at[times - 1] : options->until;
    plan->has_trial = plan->end == SEQ_NEVER || options->watch.count == 0;
    cli_run trial;
    exit_status status = run_start(&trial, script, (run_setup){.quiet = !plan->has_trial});
    if (status != STATUS_OK)
        return status;
    status = watch_named(&trial, &plan->watches);
    if (status == STATUS_OK && plan->has_trial) {
        run_tell_of_loaded(&trial);
        run_play(&trial, options->until == SEQ_NEVER ? plan->end : options->until);
        if (plan->end == SEQ_NEVER)
            plan->end = trial.end;
        if (options->watch.count == 0)
            watch_changes(&trial, &plan->watches);
    }
    plan->verdict = run_stop(&trial);
    return status;
}

/* ---- Writing ------------------------------------------------------------------------------ */

static void write_header(FILE *file, const cli_run *run, const watch_array *watches)
{
    fputs("time", file);
    for (size_t i = 0; i < watches->count; i++) {
        const watch *column = &watches->at[i];
        const char *object = run_object_name(run, column->object);
        const char *dot = *object ? "." : "";
        const char *name = *object ? property_of(run, column->property)->name
                                   : run->variables.at[column->property].name;
        if (!*parts_of(run, column))
            fprintf(file, ",%s%s%s", object, dot, name);
        for (const char *part = parts_of(run, column); *part; part++)
            if (!column->part || column->part == *part)
                fprintf(file, ",%s%s%s.%c", object, dot, name, *part);
    }
    fputc('\n', file);
}

static void write_cell(FILE *file, const char *text)
{
    putc_unlocked(',', file);
    while (*text)
        putc_unlocked(*text++, file);
}

/* What a spreadsheet would take for a formula gets an apostrophe before it. */
static void write_text_cell(FILE *file, const seq_vm *vm, seq_value value)
{
    char *text = value_text(vm, value);
    char *safe = safe_text(text);
    const char *quote = strpbrk(safe, ",;\"") ? "\"" : "";
    fprintf(file, ",%s%s", quote, strspn(safe + strspn(safe, " "), "=+-@") > 0 ? "'" : "");
    for (const char *at = safe; *at; at++) {
        if (*at == '"')
            fputc('"', file);
        fputc(*at, file);
    }
    fputs(quote, file);
    free(safe);
    free(text);
}

static seq_value read_value(const cli_run *run, const watch *column)
{
    if (column->object == NO_OBJECT)
        return seq_variable_get(run->vm, run->variables.at[column->property].id);
    return seq_get(run->vm, run->objects.at[column->object].id,
                   property_of(run, column->property)->id);
}

static seq_vec4 read_parts(const cli_run *run, const watch *column)
{
    if (column->object != NO_OBJECT && property_of(run, column->property) == &quaternion)
        return seq_quaternion(run->vm, run->objects.at[column->object].id);
    seq_vec3 vector = read_value(run, column).as.vector;
    return (seq_vec4){vector.x, vector.y, vector.z, 0};
}

static void write_cells(FILE *file, const cli_run *run, const watch *column)
{
    const char *parts = parts_of(run, column);
    bool is_variable = column->object == NO_OBJECT;
    bool exists = is_variable || seq_alive(run->vm, run->objects.at[column->object].id);
    if (*parts) {
        seq_vec4 value = exists ? read_parts(run, column) : (seq_vec4){0};
        const float numbers[] = {value.x, value.y, value.z, value.w};
        for (size_t i = 0; i < COUNT_OF(numbers) && parts[i]; i++)
            if (!column->part || column->part == parts[i])
                write_cell(file, exists ? float_text(numbers[i]).text : "");
        return;
    }
    seq_value value = exists ? read_value(run, column) : (seq_value){0};
    if (!exists)
        write_cell(file, "");
    else if (value.type != SEQ_TYPE_NUMBER)
        write_text_cell(file, run->vm, value);
    else if (!is_variable && column->property == SEQ_OPACITY)
        write_cell(file, float_text((float)value.as.number).text);
    else
        write_cell(file, double_text(value.as.number).text);
}

static void write_row(FILE *file, cli_run *run, const watch_array *watches, seq_time time)
{
    run_advance(run, time);
    fputs(seconds_text(time).text, file);
    for (size_t i = 0; i < watches->count; i++)
        write_cells(file, run, &watches->at[i]);
    fputc('\n', file);
}

static void write_rows(FILE *file, cli_run *run, const watch_array *watches, seq_time end)
{
    const cli_options *options = run->script->options;
    bool shows_progress = !isatty(fileno(file));
    seq_time time = options->at.count > 0 ? options->at.at[0] : run->start;
    for (size_t row = 0; !ferror(file); row++) {
        if (row > 0)
            time = options->at.count > 0 ? options->at.at[row] : next_frame(options, time);
        write_row(file, run, watches, time < end ? time : end);
        if (options->at.count > 0 ? row + 1 == options->at.count : time >= end)
            return;
        if (shows_progress && end > 0)
            progress_show("sampling", (double)time / (double)end);
    }
}

exit_status sample_write(FILE *file, const cli_script *script, bool *written)
{
    sample_plan plan = {0};
    cli_run run;
    exit_status status = make_plan(&plan, script);
    if (status == STATUS_OK)
        status = run_start(&run, script, (run_setup){.quiet = plan.has_trial});
    if (status == STATUS_OK) {
        write_header(file, &run, &plan.watches);
        write_rows(file, &run, &plan.watches, plan.end);
        *written = true;
        status = worse(plan.verdict, run_stop(&run));
    }
    free(plan.watches.at);
    return status;
}
