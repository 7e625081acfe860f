/* One thread does everything. A request that must wait, for a take or for a change, is suspended,
 * and each round of the loop resumes those whose wait is over. */
#include "cli/player/server.h"

#include "cli/base/text.h"
#include "cli/player/page.h"
#include "cli/player/take.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { TOKEN_BYTES = 16, MOST_BODY_BYTES = 256 << 10, MOST_CONNECTIONS = 64, MOST_TAKES = 4 };
enum { IDLE_SECONDS = 30, LONGEST_POLL_SECONDS = 20 };
/* In milliseconds: between looks at the files, and between looks at a take. */
enum { FILE_INTERVAL = 15, TAKE_INTERVAL = 2 };

typedef struct http_request {
    struct MHD_Connection *connection;
    byte_array body;
    bool has_waited;
    bool is_suspended;
    uint64_t page;    /* of a take */
    uint64_t version; /* when its take began, or the one that it waits to see pass */
    time_t deadline;  /* of a wait for a change; 0 for a take */
    cli_take take;
} http_request;

struct watch_server {
    const cli_options *options;
    struct MHD_Daemon *daemon;
    char *host, *origin, *address;
    char root[sizeof "//" + 2 * (size_t)TOKEN_BYTES]; /* /TOKEN/ */
    char *page;
    size_t page_size;
    ARRAY(http_request *) requests; /* the earliest first */
    file_set files;
    uint64_t version;
    bool is_settling; /* the files changed at the last look, and may be half written */
    int64_t looked_at;
};

/* ---- Responses ---------------------------------------------------------------------------- */

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "Referrer-Policy", "no-referrer");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Content-Security-Policy", "frame-ancestors 'none'");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static const char plain_text[] = "text/plain; charset=utf-8";

static enum MHD_Result respond_text(struct MHD_Connection *connection, unsigned status,
                                    const char *text)
{
    return respond(
        connection, status, plain_text,
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY));
}

static enum MHD_Result respond_take(const http_request *request)
{
    const cli_take *take = &request->take;
    if (!take->reply)
        return respond_text(request->connection, MHD_HTTP_CONFLICT, "a later run took its place");
    int file = fileno(take->is_whole ? take->reply : take->said);
    struct stat about;
    if (fstat(file, &about) != 0 || (file = dup(file)) < 0)
        return MHD_NO;
    struct MHD_Response *response = MHD_create_response_from_fd((size_t)about.st_size, file);
    if (response)
        MHD_add_response_header(response, "Seq-Version", whole_text(request->version).text);
    return respond(request->connection,
                   take->is_whole ? MHD_HTTP_OK : MHD_HTTP_INTERNAL_SERVER_ERROR, plain_text,
                   response);
}

/* ---- Waiting ------------------------------------------------------------------------------ */

static enum MHD_Result suspend(http_request *request)
{
    request->has_waited = request->is_suspended = true;
    MHD_suspend_connection(request->connection);
    return MHD_YES;
}

static void resume(http_request *request)
{
    request->is_suspended = false;
    MHD_resume_connection(request->connection);
}

/* Ends the page's earlier take, and the oldest of all if there are too many. */
static void make_room_for_take(watch_server *server, uint64_t page)
{
    size_t running = 1;
    for (size_t i = server->requests.count; i-- > 0;) {
        http_request *other = server->requests.at[i];
        if (other->take.process && (other->page == page || ++running > MOST_TAKES)) {
            take_free(&other->take);
            resume(other);
        }
    }
}

static bool wait_is_over(watch_server *server, http_request *request)
{
    if (request->deadline)
        return request->version != server->version || time(NULL) >= request->deadline;
    if (!take_has_ended(&request->take))
        return false;
    files_load(&server->files, request->take.files);
    return true;
}

static void look_at_files(watch_server *server)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    int64_t now = (int64_t)clock.tv_sec * 1000 + clock.tv_nsec / 1000000;
    if (now - server->looked_at < FILE_INTERVAL)
        return;
    server->looked_at = now;
    bool have_changed = files_have_changed(&server->files);
    server->version += server->is_settling && !have_changed;
    server->is_settling = have_changed;
}

/* ---- Requests ----------------------------------------------------------------------------- */

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static uint64_t number_in_query(const http_request *request, const char *name)
{
    const char *text =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
    return text ? strtoull(text, NULL, 10) : 0;
}

/* Other sites in the same browser can reach this port, and other users of the machine can too. */
static bool is_allowed(const watch_server *server, struct MHD_Connection *connection,
                       const char *path)
{
    const char *host = header_of(connection, "Host");
    const char *origin = header_of(connection, "Origin");
    size_t size = strlen(server->root);
    if (!host || strcmp(host, server->host) != 0 ||
        (origin && strcmp(origin, server->origin) != 0) || strlen(path) < size)
        return false;
    /* The time that this takes does not tell how much of the token was right. */
    int difference = 0;
    for (size_t i = 0; i < size; i++)
        difference |= path[i] ^ server->root[i];
    return difference == 0;
}

static enum MHD_Result serve_film(watch_server *server, http_request *request)
{
    if (request->has_waited)
        return respond_take(request);
    request->page = number_in_query(request, "page");
    request->version = server->version;
    make_room_for_take(server, request->page);
    if (!take_start(&request->take, server->options, &request->body))
        return respond_text(request->connection, MHD_HTTP_INTERNAL_SERVER_ERROR, strerror(errno));
    return suspend(request);
}

static enum MHD_Result serve_change(watch_server *server, http_request *request)
{
    request->version = number_in_query(request, "after");
    if (request->has_waited || request->version != server->version)
        return respond_text(request->connection, MHD_HTTP_OK, whole_text(server->version).text);
    request->deadline = time(NULL) + LONGEST_POLL_SECONDS;
    return suspend(request);
}

static enum MHD_Result route(watch_server *server, http_request *request, const char *method,
                             const char *name)
{
    bool gets = strcmp(method, MHD_HTTP_METHOD_GET) == 0;
    if (gets && !*name)
        return respond(request->connection, MHD_HTTP_OK, "text/html; charset=utf-8",
                       MHD_create_response_from_buffer(server->page_size, server->page,
                                                       MHD_RESPMEM_PERSISTENT));
    if (gets && strcmp(name, "change") == 0)
        return serve_change(server, request);
    if (strcmp(method, MHD_HTTP_METHOD_POST) == 0 && strcmp(name, "film") == 0)
        return serve_film(server, request);
    return respond_text(request->connection, MHD_HTTP_NOT_FOUND, "there is no such thing here");
}

/* It is called for a request's head, for each piece of its body, and then until it responds. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *protocol, const char *piece,
                                  size_t *piece_size, void **state)
{
    (void)protocol;
    watch_server *server = user;
    http_request *request = *state;
    if (!request) {
        if (!is_allowed(server, connection, path))
            return respond_text(connection, MHD_HTTP_FORBIDDEN,
                                "use the address that seqrun watch printed");
        const char *length = header_of(connection, "Content-Length");
        if (length && strtoull(length, NULL, 10) > MOST_BODY_BYTES)
            return respond_text(connection, MHD_HTTP_CONTENT_TOO_LARGE, "the inputs are too long");
        *state = request = allocate(1, sizeof *request);
        request->connection = connection;
        array_push(server->requests, request);
        return MHD_YES;
    }
    if (*piece_size == 0)
        return route(server, request, method, path + strlen(server->root));
    if (request->body.count + *piece_size > MOST_BODY_BYTES)
        return MHD_NO;
    array_reserve(request->body, request->body.count + *piece_size);
    memcpy(request->body.at + request->body.count, piece, *piece_size);
    request->body.count += *piece_size;
    *piece_size = 0;
    return MHD_YES;
}

static void on_request_end(void *user, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode cause)
{
    (void)connection;
    (void)cause;
    watch_server *server = user;
    http_request *request = *state;
    if (!request)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < server->requests.count; i++)
        if (server->requests.at[i] != request)
            server->requests.at[kept++] = server->requests.at[i];
    server->requests.count = kept;
    take_free(&request->take);
    free(request->body.at);
    free(request);
}

/* ---- The server as a whole ---------------------------------------------------------------- */

static bool make_token(watch_server *server)
{
    unsigned char bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return false;
    char *end = stpcpy(server->root, "/");
    for (size_t i = 0; i < sizeof bytes; i++)
        end += snprintf(end, sizeof "ff", "%02x", bytes[i]);
    *end = '/';
    return true;
}

static struct MHD_Daemon *start_daemon(watch_server *server, uint16_t port)
{
    struct sockaddr_in loopback = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return MHD_start_daemon(MHD_ALLOW_SUSPEND_RESUME, port, NULL, NULL, on_request, server,
                            MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_CONNECTION_LIMIT,
                            (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
                            (unsigned)IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, on_request_end,
                            server, MHD_OPTION_END);
}

watch_server *server_start(const cli_options *options)
{
    watch_server *server = allocate(1, sizeof *server);
    server->options = options;
    server->daemon = make_token(server) ? start_daemon(server, (uint16_t)options->port) : NULL;
    if (!server->daemon) {
        fail(STATUS_USAGE, "cannot listen on port %u: %s", (unsigned)options->port,
             strerror(errno));
        free(server);
        return NULL;
    }
    server->host = formatted("127.0.0.1:%u",
                             MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    server->origin = formatted("http://%s", server->host);
    server->address = formatted("%s%s", server->origin, server->root);
    FILE *page = allocated(open_memstream(&server->page, &server->page_size));
    live_page_write(page, options);
    memory_file_close(page);
    return server;
}

const char *server_address(const watch_server *server)
{
    return server->address;
}

void server_serve(watch_server *server)
{
    int32_t patience = FILE_INTERVAL;
    look_at_files(server);
    for (size_t i = 0; i < server->requests.count; i++) {
        http_request *request = server->requests.at[i];
        if (request->is_suspended && wait_is_over(server, request))
            resume(request);
        if (request->take.process)
            patience = TAKE_INTERVAL;
    }
    MHD_run_wait(server->daemon, patience);
}

void server_stop(watch_server *server)
{
    for (size_t i = 0; i < server->requests.count; i++) {
        take_free(&server->requests.at[i]->take);
        if (server->requests.at[i]->is_suspended)
            resume(server->requests.at[i]);
    }
    MHD_stop_daemon(server->daemon);
    files_free(&server->files);
    free(server->requests.at);
    free(server->page);
    free(server->address);
    free(server->origin);
    free(server->host);
    free(server);
}
