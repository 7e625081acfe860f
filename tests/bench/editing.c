/* editing SEQRUN FOLDER LINES EDITS: through `seqrun lsp`, types into a long script that twenty
 * others import, and times each keystroke until its diagnostics have come. It fails if the server's
 * memory grows meanwhile. */
#include "long_script.h"
#include "measure.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    IMPORTERS = 20,
    WARM_EDITS = 200,
    REQUEST_REPEATS = 20,
    SLACK_KB = 512,
    TYPED_LINE = 5,
    LONGEST_TEXT = 512
};

typedef struct server_process {
    pid_t id;
    FILE *to, *from;
    char uri[PATH_MAX + 32];
    char *answer; /* the latest message */
} server_process;

static void launch(server_process *server, const char *seqrun)
{
    int to[2], from[2];
    require(pipe(to) == 0 && pipe(from) == 0, "pipe");
    server->id = fork();
    if (server->id == 0) {
        dup2(to[0], STDIN_FILENO);
        dup2(from[1], STDOUT_FILENO);
        close(to[1]);
        execl(seqrun, seqrun, "lsp", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(to[0]);
    close(from[1]);
    server->to = fdopen(to[1], "w");
    server->from = fdopen(from[0], "r");
    require(server->id > 0 && server->to && server->from, seqrun);
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Sends the message, and gives the milliseconds until one has come that holds `awaited`. */
static double exchange(server_process *server, const char *message, const char *awaited)
{
    double start = milliseconds();
    fprintf(server->to, "Content-Length: %zu\r\n\r\n%s", strlen(message), message);
    fflush(server->to);
    do {
        char header[64];
        require(fgets(header, sizeof header, server->from), "the server has ended");
        size_t size = strtoul(header + strlen("Content-Length:"), NULL, 10);
        free(server->answer);
        server->answer = calloc(size + 1, 1);
        require(server->answer && fgets(header, sizeof header, server->from) &&
                    fread(server->answer, 1, size, server->from) == size,
                "the server's message is cut short");
    } while (!strstr(server->answer, awaited));
    return milliseconds() - start;
}

/* The script has no control characters but line ends, and no backslashes. */
static double open_script(server_process *server, const char *path)
{
    char *message;
    size_t size;
    FILE *script = fopen(path, "r"), *text = open_memstream(&message, &size);
    require(script && text, path);
    fprintf(text,
            "{\"method\":\"textDocument/"
            "didOpen\",\"params\":{\"textDocument\":{\"uri\":\"%s\",\"text\":\"",
            server->uri);
    for (int byte; (byte = getc(script)) != EOF;)
        fprintf(text, byte == '\n' || byte == '"' ? "\\u%04x" : "%c", byte);
    fputs("\"}}}", text);
    fclose(text);
    fclose(script);
    double time = exchange(server, message, "\"diagnostics\":[]");
    free(message);
    return time;
}

/* Writes the text in place of the comment at the top of the first long sequence. */
static double type_line(server_process *server, const char *text, int size, size_t version)
{
    char message[sizeof server->uri + LONGEST_TEXT], awaited[32];
    snprintf(
        message, sizeof message,
        "{\"method\":\"textDocument/didChange\",\"params\":{\"textDocument\":{\"uri\":\"%s\","
        "\"version\":%zu},\"contentChanges\":[{\"range\":{\"start\":{\"line\":%d,\"character\":0},"
        "\"end\":{\"line\":%d,\"character\":999}},\"text\":\"%.*s\"}]}}",
        server->uri, version, TYPED_LINE, TYPED_LINE, size, text);
    snprintf(awaited, sizeof awaited, "\"version\":%zu}", version);
    return exchange(server, message, awaited);
}

/* After a pause, in which the server checks the other importers. */
static long resident_kb(const server_process *server)
{
    char text[128];
    sleep(1);
    snprintf(text, sizeof text, "/proc/%ld/statm", (long)server->id);
    FILE *file = fopen(text, "r");
    require(file && fgets(text, sizeof text, file), "cannot read the server's memory");
    fclose(file);
    return strtol(text + strcspn(text, " "), NULL, 10) * (sysconf(_SC_PAGESIZE) / 1024);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(const char *name, double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare_times);
    printf("%-14s %8.1f %8.1f %8.1f\n", name, times[count / 2], times[count * 99 / 100],
           times[count - 1]);
}

/* Types one statement after another, each with a name that has not been seen. Gives the memory
 * after the first few. */
static long type_statements(server_process *server, size_t count)
{
    double *times = calloc(count, sizeof *times);
    require(times, "out of memory");
    char line[LONGEST_TEXT / 4] = "";
    long warm = 0;
    for (size_t i = 0, size = 0; i < count; i++, size++) {
        if (size > strlen(line)) {
            snprintf(line, sizeof line,
                     "if score > 1 { let n%zu = 2; fade who to max(0, 1) over 1s }", i);
            size = 1;
        }
        times[i] = type_line(server, line, (int)size, i + 1);
        if (i == WARM_EDITS)
            warm = resident_kb(server);
    }
    print_times("diagnostics", times, count);
    free(times);
    return warm;
}

/* Makes the request at the end of the typed text. */
static void time_request(server_process *server, const char *method, const char *text,
                         const char *result)
{
    char message[sizeof server->uri + LONGEST_TEXT];
    double times[REQUEST_REPEATS];
    type_line(server, text, (int)strlen(text), 0);
    snprintf(
        message, sizeof message,
        "{\"id\":1,\"method\":\"textDocument/%s\",\"params\":{\"textDocument\":{\"uri\":\"%s\"},"
        "\"position\":{\"line\":%d,\"character\":999},\"newName\":\"points\"}}",
        method, server->uri, TYPED_LINE);
    for (size_t i = 0; i < REQUEST_REPEATS; i++)
        times[i] = exchange(server, message, "\"id\":1");
    require(strstr(server->answer, result), server->answer);
    print_times(method, times, REQUEST_REPEATS);
}

static void write_importers(const char *folder)
{
    for (int i = 0; i < IMPORTERS; i++) {
        char path[PATH_MAX + 32];
        snprintf(path, sizeof path, "%s/level_%d.seq", folder, i);
        FILE *file = create_file(path);
        fprintf(file, "import \"long.seq\"\nsequence level { call move_0(hero, %d) }\n", i);
        require(fclose(file) == 0, path);
    }
}

int main(int argc, char **argv)
{
    size_t lines = argc == 5 ? strtoul(argv[3], NULL, 10) : 0,
           edits = lines ? strtoul(argv[4], NULL, 10) : 0;
    require(edits > WARM_EDITS, "usage: editing SEQRUN FOLDER LINES EDITS");
    char folder[PATH_MAX], path[PATH_MAX + 16];
    require(realpath(argv[2], folder), argv[2]);
    snprintf(path, sizeof path, "%s/long.seq", folder);
    write_long_script(path, SEQ_LANGUAGE, lines);
    write_importers(folder);
    server_process server = {0};
    snprintf(server.uri, sizeof server.uri, "file://%s", path);
    launch(&server, argv[1]);
    exchange(&server, "{\"id\":0,\"method\":\"initialize\"}", "capabilities");
    printf("%zu lines, ms %8s %8s %8s\n", lines, "median", "99%", "worst");
    print_times("opening", &(double){open_script(&server, path)}, 1);
    long warm = type_statements(&server, edits), last = resident_kb(&server);
    time_request(&server, "completion", "if max(1, ", "score");
    time_request(&server, "hover", "print score", "var score");
    time_request(&server, "rename", "print score", "changes");
    time_request(&server, "formatting", "print score", "newText");
    printf("memory: %ld KB after %d edits, %ld KB after %zu\n", warm, WARM_EDITS, last, edits);
    fclose(server.to);
    fclose(server.from);
    free(server.answer);
    wait(NULL);
    require(last <= warm + warm / 10 + SLACK_KB, "the server's memory has grown");
    return 0;
}
