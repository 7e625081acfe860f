/* Carries saves between files and a VM. */
#include "cli/run/saves.h"

#include "cli/base/text.h"
#include "cli/run/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Nothing that the command line asks for can happen before the save was made. */
static exit_status check_times(const cli_options *options, seq_time start)
{
    const char *option = options->until < start ? "until" : NULL;
    if (options->at.count > 0 && options->at.at[0] < start)
        option = "at";
    if (options->save_to && options->save_at < start)
        option = "save-at";
    if (options->timed.count > 0 && options->timed.at[0].time < start)
        option = options->timed.at[0].is_event ? "emit" : "set";
    return option ? fail(STATUS_USAGE, "--%s names a time before that of %s, which is %s s", option,
                         options->load, seconds_text(start).text)
                  : STATUS_OK;
}

exit_status save_load(seq_vm *vm, const cli_options *options)
{
    const char *path = options->load;
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return fail(STATUS_USAGE, "cannot load %s: it is not a regular file", path);
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail(STATUS_USAGE, "cannot load %s: %s", path, strerror(errno));
    char *bytes = allocate((size_t)about.st_size, 1);
    seq_status status = seq_vm_load(vm, bytes, fread(bytes, 1, (size_t)about.st_size, file));
    free(bytes);
    fclose(file);
    if (status != SEQ_OK)
        return fail(STATUS_USAGE, "cannot load %s", path);
    return check_times(options, seq_now(vm));
}

exit_status save_write(const seq_vm *vm, const cli_script *script)
{
    cli_output output;
    exit_status status = output_open(&output, script, script->options->save_to);
    if (status != STATUS_OK)
        return status;
    seq_status saved = seq_vm_save(vm, output_bytes, output.file);
    if (saved == SEQ_OK || saved == SEQ_ERR_FILE) /* which closing the file explains */
        return output_close(&output);
    output_discard(&output);
    return fail(STATUS_FAILED, "cannot save: %s", seq_status_text(saved));
}
