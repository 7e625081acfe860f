/* timeline --format trace: Chrome's trace event format. A channel is a process. Its threads are
 * lanes: one for its marks, and for each object, brain, pool and the script itself as many as it
 * takes for no two spans to overlap. Times are whole microseconds, which every reader adds up
 * exactly. */
#include "cli/base/progress.h"
#include "cli/base/text.h"
#include "cli/timeline/formats.h"

#include <stdlib.h>

enum { SPANS_BETWEEN_LOOKS = 4096 };

typedef struct trace_lane {
    seq_time free_at;
    uint64_t thread;
} trace_lane;

/* Whose spans share lanes. */
typedef struct lane_owner {
    name_id channel;
    uint32_t object;
    name_id name; /* of the brain or pool of a state, or of a variable */
} lane_owner;

/* A heap, with the lane that is free soonest on top. */
typedef ARRAY(trace_lane) lane_heap;

/* Processes and threads draw on one series of numbers, as readers expect. 0 is none yet. */
typedef struct trace_process {
    uint64_t number, marks_thread;
} trace_process;

typedef struct trace_writer {
    FILE *file;
    const cli_recording *recording;
    char **fields;            /* by origin; NULL until needed */
    trace_process *processes; /* by a channel's name_id */
    name_table owners;
    ARRAY(lane_heap) heaps; /* by owner */
    uint64_t last_number;
    const char *separator;
} trace_writer;

static uint64_t microseconds(seq_time time)
{
    const uint64_t second = SEQ_SECOND;
    uint64_t flicks = (uint64_t)time;
    return flicks / second * 1000000 + (flicks % second * 1000000 + second / 2) / second;
}

static void write_string(FILE *file, const char *lead, const char *text)
{
    char *quoted = json_text(text);
    fputs(lead, file);
    fputs(quoted, file);
    free(quoted);
}

static void write_number(FILE *file, const char *lead, uint64_t number)
{
    fputs(lead, file);
    fputs(whole_text(number).text, file);
}

static void open_event(trace_writer *tracer, name_id channel, uint64_t thread)
{
    fputs(tracer->separator, tracer->file);
    tracer->separator = ",\n";
    write_number(tracer->file, "{\"pid\":", tracer->processes[channel].number);
    write_number(tracer->file, ",\"tid\":", thread);
}

static void name_track(trace_writer *tracer, const char *what, name_id channel, uint64_t thread,
                       const char *name)
{
    open_event(tracer, channel, thread);
    fprintf(tracer->file, ",\"ph\":\"M\",\"name\":\"%s_name\"", what);
    write_string(tracer->file, ",\"args\":{\"name\":", name);
    fputs("}}", tracer->file);
}

static uint64_t add_thread(trace_writer *tracer, name_id channel, const char *name)
{
    if (!tracer->processes[channel].number) {
        tracer->processes[channel].number = ++tracer->last_number;
        name_track(tracer, "process", channel, tracer->last_number,
                   recording_text(tracer->recording, channel));
    }
    name_track(tracer, "thread", channel, ++tracer->last_number, name);
    return tracer->last_number;
}

/* ---- Lanes -------------------------------------------------------------------------------- */

static void add_lane(lane_heap *heap, trace_lane added)
{
    array_push(*heap, added);
    size_t at = heap->count - 1;
    for (; at > 0 && heap->at[(at - 1) / 2].free_at > added.free_at; at = (at - 1) / 2)
        heap->at[at] = heap->at[(at - 1) / 2];
    heap->at[at] = added;
}

static uint64_t use_top_lane(lane_heap *heap, seq_time until)
{
    trace_lane used = {until, heap->at[0].thread};
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->at[child + 1].free_at < heap->at[child].free_at;
        if (heap->at[child].free_at >= until)
            break;
        heap->at[at] = heap->at[child];
    }
    heap->at[at] = used;
    return used.thread;
}

static uint64_t add_owner_thread(trace_writer *tracer, lane_owner owner)
{
    const char *object = run_object_name(&tracer->recording->run, owner.object);
    const char *own = recording_text(tracer->recording, owner.name);
    char *name = formatted("%s%s%s", object, *object && *own ? " " : "", own);
    uint64_t thread = add_thread(tracer, owner.channel, *name ? name : "script");
    free(name);
    return thread;
}

static uint64_t thread_of(trace_writer *tracer, const cli_span *span)
{
    const cli_origin *origin = &tracer->recording->origins.at[span->origin];
    /* A tween of a variable has no object, and goes by the variable's name. */
    bool is_named =
        origin->what == SEQ_WHAT_STATE || (is_action(origin->what) && span->object == NO_OBJECT);
    lane_owner owner = {span->channel, span->object, is_named ? origin->name : 0};
    name_id number = names_add_key(&tracer->owners, &owner, sizeof owner);
    if (number == tracer->heaps.count)
        array_push(tracer->heaps, (lane_heap){0});
    lane_heap *heap = &tracer->heaps.at[number];
    if (heap->count > 0 && heap->at[0].free_at <= span->start)
        return use_top_lane(heap, span->end);
    uint64_t thread = add_owner_thread(tracer, owner);
    add_lane(heap, (trace_lane){span->end, thread});
    return thread;
}

/* ---- Events ------------------------------------------------------------------------------- */

/* All that an origin's events share, up to the open `args`. A mark's name is its own. */
static const char *origin_fields(trace_writer *tracer, uint32_t number, bool is_span)
{
    if (tracer->fields[number])
        return tracer->fields[number];
    const cli_recording *recording = tracer->recording;
    const cli_origin *origin = &recording->origins.at[number];
    size_t size;
    FILE *fields = allocated(open_memstream(&tracer->fields[number], &size));
    char *title = origin_title(recording, origin);
    if (is_span)
        write_string(fields, ",\"name\":", title);
    free(title);
    write_string(fields, ",\"cat\":", what_word(origin->what));
    write_string(fields, ",\"args\":{\"file\":", recording_text(recording, origin->file));
    write_number(fields, ",\"line\":", origin->line);
    if (is_action(origin->what)) {
        char *ease = ease_text(recording->run.vm, origin->ease);
        write_string(fields, ",\"ease\":", ease);
        free(ease);
    }
    memory_file_close(fields);
    return tracer->fields[number];
}

static void write_span(trace_writer *tracer, const cli_span *span)
{
    FILE *file = tracer->file;
    open_event(tracer, span->channel, thread_of(tracer, span));
    write_number(file, ",\"ph\":\"X\",\"ts\":", microseconds(span->start));
    write_number(file, ",\"dur\":", microseconds(span->end) - microseconds(span->start));
    fputs(origin_fields(tracer, span->origin, true), file);
    fputs(",\"status\":\"", file);
    fputs(outcome_word(span->outcome), file);
    fputs("\"}}", file);
}

static void write_mark(trace_writer *tracer, const cli_mark *mark)
{
    FILE *file = tracer->file;
    const cli_recording *recording = tracer->recording;
    trace_process *process = &tracer->processes[mark->channel];
    if (!process->marks_thread)
        process->marks_thread = add_thread(tracer, mark->channel, "marks");
    open_event(tracer, mark->channel, process->marks_thread);
    write_number(file, ",\"ph\":\"i\",\"s\":\"t\",\"ts\":", microseconds(mark->time));
    write_string(file, ",\"name\":", recording_text(recording, mark->text));
    fputs(origin_fields(tracer, mark->origin, false), file);
    fputs("}}", file);
}

void timeline_trace_write(FILE *file, const cli_recording *recording)
{
    trace_writer tracer = {
        .file = file,
        .recording = recording,
        .fields = allocate(recording->origins.count, sizeof(char *)),
        .processes = allocate(recording->names.starts.count, sizeof(trace_process)),
        .separator = "\n",
    };
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", file);
    for (size_t i = 0; i < recording->spans.count; i++) {
        if (i % SPANS_BETWEEN_LOOKS == 0)
            progress_show("writing", (double)i / (double)recording->spans.count);
        write_span(&tracer, &recording->spans.at[i]);
    }
    for (size_t i = 0; i < recording->marks.count; i++)
        write_mark(&tracer, &recording->marks.at[i]);
    fputs("\n]}\n", file);

    for (size_t i = 0; i < recording->origins.count; i++)
        free(tracer.fields[i]);
    for (size_t i = 0; i < tracer.heaps.count; i++)
        free(tracer.heaps.at[i].at);
    free(tracer.fields);
    free(tracer.processes);
    free(tracer.heaps.at);
    names_free(&tracer.owners);
}
