/* Reading a project, also as it would be after an edit, and its errors and warnings. */
#include "tools/editor/project.h"

void seq_source_imports(const seq_source *source, seq_import_visitor *visit, void *user)
{
    seq_analysis analysis;
    const seq_unit *unit = &analysis.unit;
    if (seq_analyse_syntax(&analysis, source,
                           &(seq_compile_options){.on_message = seq_drop_message})) {
        for (uint32_t i = 0; i < unit->declarations.count; i++) {
            const seq_node *node = &unit->nodes.at[unit->declarations.at[i]];
            if (node->kind == SEQ_NODE_IMPORT)
                visit(user, node->word->text, (seq_span){0, node->at.start, node->at.end});
        }
    }
    seq_analysis_free(&analysis);
}

static bool import_as_asked(void *user, const char *path, seq_source *source)
{
    const seq_project *project = user;
    return project->asked.import(project->asked.user, path, source);
}

static void keep_refusal(void *user, const seq_message *message)
{
    seq_text_add(&((seq_project *)user)->refusal, message->text);
}

seq_project *seq_project_read(const seq_source *main, const seq_compile_options *options)
{
    seq_compile_options asked = options ? *options : (seq_compile_options){0};
    seq_memory memory = seq_memory_make(asked.allocator, 0);
    seq_project *project = seq_alloc(&memory, sizeof *project);
    if (!project)
        return NULL;
    seq_text empty = {.memory = &project->memory};
    *project = (seq_project){.memory = memory,
                             .options = {.import = asked.import ? import_as_asked : NULL,
                                         .no_imports = asked.no_imports,
                                         .allocator = asked.allocator,
                                         .on_message = keep_refusal,
                                         .user = project},
                             .asked = asked,
                             .refusal = empty,
                             .name = empty,
                             .heading = empty,
                             .comment = empty};
    project->has_facts = seq_analyse(&project->analysis, main, &project->options);
    if (!project->analysis.unit.out_of_memory)
        return project;
    seq_project_free(project);
    return NULL;
}

void seq_project_free(seq_project *project)
{
    if (!project)
        return;
    seq_analysis_free(&project->analysis);
    seq_text_free(&project->refusal);
    seq_text_free(&project->name);
    seq_text_free(&project->heading);
    seq_text_free(&project->comment);
    seq_memory memory = project->memory;
    seq_free(&memory, project, sizeof *project);
}

bool seq_project_source(const seq_project *project, uint32_t file, seq_source *source)
{
    return seq_program_source(project->analysis.unit.program, file, source);
}

seq_offset seq_cursor_offset(const seq_project *project, seq_cursor cursor)
{
    const seq_program *program = project->analysis.unit.program;
    if (!project->has_facts || cursor.file >= program->files.count ||
        cursor.offset > program->files.at[cursor.file].size)
        return SEQ_NO_INDEX;
    return program->files.at[cursor.file].start + cursor.offset;
}

seq_span seq_span_of(const seq_project *project, seq_extent at)
{
    const seq_program *program = project->analysis.unit.program;
    const seq_file *file = seq_program_file_at(program, at.start);
    return (seq_span){(uint32_t)(file - program->files.at), at.start - file->start,
                      at.end - file->start};
}

bool seq_project_diagnostic(const seq_project *project, uint32_t index, seq_diagnostic *diagnostic)
{
    if (project->refusal.size) {
        *diagnostic =
            (seq_diagnostic){.severity = SEQ_ERROR, .text = seq_text_string(&project->refusal)};
        return index == 0;
    }
    const seq_complaint *found = project->analysis.unit.complaints;
    for (; found && index; index--)
        found = found->next;
    if (!found)
        return false;
    *diagnostic = (seq_diagnostic){.severity = found->severity,
                                   .at = seq_span_of(project, found->at),
                                   .text = seq_text_string(&found->text),
                                   .replacement = found->replacement,
                                   .note = found->note.size ? seq_text_string(&found->note) : NULL,
                                   .note_has_place = found->note_place != SEQ_NO_INDEX};
    if (diagnostic->note_has_place)
        diagnostic->note_at =
            seq_span_of(project, (seq_extent){found->note_place, found->note_place});
    return true;
}

/* ---- After an edit ---- */

seq_source seq_rewritten_source(const seq_project *project, uint32_t file, seq_rewrite rewrite,
                                seq_text *text)
{
    const seq_unit *unit = &project->analysis.unit;
    const seq_file *old = &unit->program->files.at[file];
    seq_offset from = old->start, end = old->start + old->size;
    seq_text_clear(text);
    for (uint32_t i = 0; i < rewrite.count && rewrite.pieces[i].start <= end; i++) {
        if (rewrite.pieces[i].start < from)
            continue;
        seq_text_add_bytes(text, seq_unit_text(unit, from), rewrite.pieces[i].start - from);
        seq_text_add(text, rewrite.text);
        from = rewrite.pieces[i].end;
    }
    seq_text_add_bytes(text, seq_unit_text(unit, from), end - from);
    const char *bytes = seq_text_string(text);
    return (seq_source){seq_program_string(unit->program, old->name), bytes, strlen(bytes)};
}

typedef struct rewritten_files {
    const seq_project *project;
    seq_rewrite rewrite;
    seq_text text;
    bool are_whole;
} rewritten_files;

static bool import_rewritten(void *user, const char *path, seq_source *source)
{
    rewritten_files *files = user;
    seq_source old;
    for (uint32_t file = 0; seq_project_source(files->project, file, &old); file++) {
        if (!strcmp(old.name, path)) {
            *source = seq_rewritten_source(files->project, file, files->rewrite, &files->text);
            files->are_whole &= seq_text_is_whole(&files->text);
            return true;
        }
    }
    return false;
}

seq_project *seq_project_rewritten(const seq_project *project, seq_rewrite rewrite)
{
    seq_memory memory = seq_memory_make(project->options.allocator, 0);
    seq_text main_text = {.memory = &memory};
    seq_source main = seq_rewritten_source(project, 0, rewrite, &main_text);
    rewritten_files files = {project, rewrite, {.memory = &memory}, seq_text_is_whole(&main_text)};
    seq_compile_options options = {
        .import = import_rewritten, .allocator = project->options.allocator, .user = &files};
    seq_project *made = seq_project_read(&main, &options);
    seq_text_free(&files.text);
    seq_text_free(&main_text);
    if (files.are_whole)
        return made;
    seq_project_free(made);
    return NULL;
}
