/* seqrun timeline: records a run, and hands it to the format that was asked for. */
#include "cli/commands/commands.h"
#include "cli/timeline/formats.h"

exit_status timeline_write(FILE *file, const cli_script *script, bool *written)
{
    cli_recording recording;
    exit_status status = recording_start(&recording, script, NULL);
    if (status != STATUS_OK)
        return status;
    recording_finish(&recording);
    switch (script->options->format) {
    case FORMAT_TEXT:
        timeline_text_write(file, &recording);
        break;
    case FORMAT_JSON:
        timeline_json_write(file, &recording);
        break;
    case FORMAT_SVG:
        timeline_svg_write(file, &recording);
        break;
    case FORMAT_TRACE:
        timeline_trace_write(file, &recording);
        break;
    }
    *written = true;
    return recording_free(&recording);
}
