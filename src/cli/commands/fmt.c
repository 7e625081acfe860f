/* seqrun fmt, which gives scripts the one style. */
#include "cli/commands/commands.h"
#include "cli/player/files.h"
#include "cli/run/messages.h"
#include "cli/run/output.h"
#include "tools/editor/editor.h"

#include <stdlib.h>
#include <string.h>

typedef struct format_job {
    const cli_options *options;
    bool is_piped;
    seq_source source;
    exit_status status;
} format_job;

static void show_message(void *user, const seq_message *message)
{
    (void)user;
    message_show(message);
}

static void report_difference(const seq_source *source, const char *wanted, size_t size)
{
    const char *text = source->text;
    uint32_t line = 1, column = 1;
    for (size_t i = 0; i < size && i < source->size && text[i] == wanted[i]; i++) {
        bool ends_line = text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((text[i] & 0xc0) != 0x80);
    }
    source_error(source, line, column, "this is not as seqrun fmt writes it");
}

static exit_status write_script(const format_job *job, const char *text, size_t size)
{
    cli_output output = output_standard();
    if (!job->is_piped && output_replace(&output, job->source.name) != STATUS_OK)
        return STATUS_USAGE;
    fwrite(text, 1, size, output.file);
    return output_close(&output);
}

static bool take_formatted(void *user, const void *text, size_t size)
{
    format_job *job = user;
    bool differs = size != job->source.size || memcmp(text, job->source.text, size) != 0;
    if (job->options->check && differs) {
        report_difference(&job->source, text, size);
        job->status = STATUS_FAILED;
    } else if (!job->options->check && (differs || job->is_piped)) {
        job->status = write_script(job, text, size);
    }
    return true;
}

static exit_status format_file(const cli_options *options, const char *path)
{
    format_job job = {.options = options, .is_piped = strcmp(path, "-") == 0};
    byte_array text = {0};
    file_set files = {0};
    const char *fault = job.is_piped ? script_read_input(&text.at, &text.count)
                                     : files_read(&files, path, MOST_INPUT_BYTES, &text);
    files_free(&files);
    job.source = (seq_source){job.is_piped ? "<stdin>" : path, text.at, text.count};
    if (fault) {
        job.status = fail(STATUS_USAGE, "cannot read %s: %s", job.source.name, fault);
    } else {
        seq_compile_options settings = {.on_message = show_message};
        seq_status status = seq_source_format(&job.source, &settings, take_formatted, &job);
        if (status == SEQ_ERR_MEMORY)
            out_of_memory();
        if (status != SEQ_OK)
            job.status = STATUS_FAILED;
    }
    free(text.at);
    return job.status;
}

exit_status format_files(const cli_options *options)
{
    exit_status status = STATUS_OK;
    for (size_t i = 0; i < options->files.count; i++)
        status = worse(status, format_file(options, options->files.at[i]));
    return status;
}
