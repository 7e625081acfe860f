/* Puts data into the page, as script elements that are not run. */
#include "cli/player/page.h"

#include "cli/player/film.h"
#include "cli/player/json.h"

#include "player_page.h"

static void write_lines(FILE *file, const char *const *lines)
{
    for (; *lines; lines++)
        fprintf(file, "%s\n", *lines);
}

exit_status preview_write(FILE *file, const cli_script *script, bool *written)
{
    cli_film film;
    file_set files = {0};
    exit_status status = film_make(&film, script, &files);
    files_free(&files);
    *written = status == STATUS_OK;
    if (!*written)
        return status;
    write_lines(file, page_before_data);
    fputs("<script id=\"header\" type=\"application/json\">", file);
    film_write_header(file, &film);
    fputs("</script>\n<script id=\"packed\" type=\"text/plain\">", file);
    film_write_packed(file, &film);
    fputs("</script>\n", file);
    write_lines(file, page_after_data);
    return film_free(&film);
}

void live_page_write(FILE *file, const cli_options *options)
{
    json_t *inputs = json_made("[]");
    for (size_t i = 0; i < options->inputs.count; i++)
        json_push(inputs, json_made("[s, o]", options->inputs.at[i].name,
                                    json_safe(options->inputs.at[i].value)));
    write_lines(file, page_before_data);
    fputs("<script id=\"live\" type=\"application/json\">", file);
    json_write(file,
               json_made("{s:o, s:o, s:o}", "load", json_safe(options->load ? options->load : ""),
                         "file", json_safe(options->files.at[0]), "inputs", inputs));
    fputs("</script>\n", file);
    write_lines(file, page_after_data);
}
