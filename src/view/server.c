#include "view/server.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/number.h"
#include "io/spool.h"
#include "view/access.h"
#include "view/columns.h"
#include "view/overview/figures.h"
#include "view/overview/picture.h"
#include "view/page.h"
#include "view/sync.h"

#if MHD_VERSION >= 0x00097002
typedef enum MHD_Result http_result;
#else
typedef int http_result;
#endif

#define PLAIN_TEXT "text/plain; charset=utf-8"

enum { BACKLOG = 64, CONNECTION_LIMIT = 256, IDLE_SECONDS = 60, CHUNK_SIZE = 1 << 20, PIXEL_LIMIT = 1 << 13 };

struct server {
    int listener; /* -1 once the daemon owns it */
    struct MHD_Daemon *daemon;
    char token[TOKEN_LENGTH + 1];
    char address[sizeof "http://127.0.0.1:65535/?token=" + TOKEN_LENGTH];
    struct service service;
    struct buffer page;
    struct spool *bursts;
};

/* Owns `response`, which may be NULL. */
static http_result send_response(struct MHD_Connection *connection, unsigned status, const char *type,
                                 struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"X-Frame-Options", "DENY"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
    };
    http_result result = MHD_YES;
    for (size_t i = 0; i < COUNT_OF(headers) && result == MHD_YES; i++)
        result = MHD_add_response_header(response, headers[i][0], headers[i][1]);
    if (result == MHD_YES)
        result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static http_result send_text(struct MHD_Connection *connection, unsigned status, const char *text)
{
    return send_response(connection, status, PLAIN_TEXT,
                         MHD_create_response_from_buffer(strlen(text), (char *)text, MHD_RESPMEM_MUST_COPY));
}

static http_result send_page(struct server *server, struct MHD_Connection *connection)
{
    return send_response(
        connection, MHD_HTTP_OK, "text/html; charset=utf-8",
        MHD_create_response_from_buffer(server->page.length, server->page.bytes, MHD_RESPMEM_PERSISTENT));
}

static ssize_t read_bursts(void *context, uint64_t offset, char *bytes, size_t room)
{
    struct spool *bursts = context;
    uint64_t left = spool_size(bursts) - offset;
    size_t size = left < room ? (size_t)left : room;
    struct error error;
    /* The page then says how many bursts are missing. */
    return spool_read(bursts, offset, bytes, size, &error) ? MHD_CONTENT_READER_END_WITH_ERROR
                                                           : (ssize_t)size;
}

static http_result send_bursts(struct server *server, struct MHD_Connection *connection)
{
    return send_response(connection, MHD_HTTP_OK, "application/octet-stream",
                         MHD_create_response_from_callback(spool_size(server->bursts), CHUNK_SIZE,
                                                           read_bursts, server->bursts, NULL));
}

/* The file's date lets the page see that the same times were sent again. */
static http_result send_sync(struct server *server, struct MHD_Connection *connection)
{
    struct time_sync sync;
    char text[4 * NUMBER_ROOM] = "";
    if (time_sync_read(&sync, server->service.sync_paths, COUNT_OF(server->service.sync_paths)))
        (void)snprintf(text, sizeof text, "%" PRId64 " %" PRId64 " %jd.%09ld", sync.begin, sync.end,
                       (intmax_t)sync.written.tv_sec, sync.written.tv_nsec);
    return send_text(connection, MHD_HTTP_OK, text);
}

static bool read_query_number(struct MHD_Connection *connection, const char *name, uint64_t limit,
                              uint64_t *number)
{
    const char *text = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
    return text && parse_unsigned(text_of(text), number) && *number <= limit;
}

/* A request carries only three numbers, so it cannot influence any file's name. */
static bool choose_export(const struct view *view, struct MHD_Connection *connection,
                          struct window_options *options)
{
    size_t roof_count = view->roofs->count;
    uint64_t metrics, roof, mask;
    if (!read_query_number(connection, "metrics", ALL_METRICS, &metrics) ||
        !read_query_number(connection, "roof", roof_count ? roof_count - 1 : 0, &roof) ||
        !read_query_number(connection, "mask", view->analysis->window_name != NULL, &mask))
        return false;
    *options = view->windows;
    options->roof = roof_count ? &view->roofs->items[roof] : NULL;
    options->metrics = (unsigned)metrics;
    options->mask = mask;
    return (options->metrics & metrics_available(options->roof)) != 0;
}

static http_result send_export(struct server *server, struct MHD_Connection *connection)
{
    const struct view *view = server->service.view;
    struct window_options options;
    if (!choose_export(view, connection, &options))
        return send_text(connection, MHD_HTTP_BAD_REQUEST, "there is no such export");

    struct window_files files = {0};
    struct error error;
    struct outputs *outputs = outputs_create(view->analysis->run, &error);
    bool failed = !outputs || write_windows(view->analysis, &options, outputs, &files, &error) ||
                  outputs_commit(outputs, &error);
    outputs_destroy(outputs);
    failed = failed || server->service.announce(&files, &error);

    struct buffer paths = {0};
    for (size_t i = 0; i < files.count; i++)
        buffer_printf(&paths, "%s\n", files.items[i].path);
    http_result result = failed ? send_text(connection, MHD_HTTP_INTERNAL_SERVER_ERROR, error.text)
                                : send_text(connection, MHD_HTTP_OK, buffer_string(&paths));
    buffer_release(&paths);
    window_files_release(&files);
    return result;
}

/* Times are rounded by the page beyond 2^53, so the end is held inside the trace. */
static bool read_span(const struct overview *overview, struct MHD_Connection *connection, struct area *area)
{
    uint64_t begin, end;
    if (!read_query_number(connection, "begin", (uint64_t)overview->duration - 1, &begin) ||
        !read_query_number(connection, "end", INT64_MAX, &end))
        return false;
    area->begin = (int64_t)begin;
    area->end = (int64_t)end < overview->duration ? (int64_t)end : overview->duration;
    return area->begin < area->end;
}

static bool read_area(const struct overview *overview, struct MHD_Connection *connection, struct area *area)
{
    uint64_t first, count;
    if (!read_span(overview, connection, area) ||
        !read_query_number(connection, "first", overview->thread_count, &first) ||
        !read_query_number(connection, "count", overview->thread_count - first, &count))
        return false;
    area->first = (uint32_t)first;
    area->count = (uint32_t)count;
    return true;
}

/* Owns `json`, which holds the answer unless `status` says that `error` does. */
static http_result send_json(struct MHD_Connection *connection, int status, struct buffer *json,
                             const struct error *error)
{
    http_result result = status ? send_text(connection, MHD_HTTP_INTERNAL_SERVER_ERROR, error->text)
                                : send_response(connection, MHD_HTTP_OK, "application/json",
                                                MHD_create_response_from_buffer(json->length, json->bytes,
                                                                                MHD_RESPMEM_MUST_COPY));
    buffer_release(json);
    return result;
}

static http_result send_picture(struct server *server, struct MHD_Connection *connection)
{
    const struct overview *overview = server->service.view->overview;
    struct area area;
    uint64_t layer, columns, bands;
    if (!read_area(overview, connection, &area) ||
        !read_query_number(connection, "layer", LAYER_COUNT - 1, &layer) ||
        !read_query_number(connection, "columns", PIXEL_LIMIT, &columns) ||
        !read_query_number(connection, "bands", PIXEL_LIMIT, &bands) || columns == 0)
        return send_text(connection, MHD_HTTP_BAD_REQUEST, "there is no such picture");
    struct buffer json = {0};
    struct error error;
    int status =
        append_picture(&json, overview, (enum layer)layer, area, (uint32_t)columns, (uint32_t)bands, &error);
    return send_json(connection, status, &json, &error);
}

static http_result send_spot(struct server *server, struct MHD_Connection *connection)
{
    const struct overview *overview = server->service.view->overview;
    struct area area;
    if (!read_area(overview, connection, &area))
        return send_text(connection, MHD_HTTP_BAD_REQUEST, "there is no such spot");
    struct buffer json = {0};
    struct error error;
    return send_json(connection, append_spot(&json, overview, area, &error), &json, &error);
}

static http_result send_figures(struct server *server, struct MHD_Connection *connection)
{
    const struct overview *overview = server->service.view->overview;
    struct area span;
    if (!read_span(overview, connection, &span))
        return send_text(connection, MHD_HTTP_BAD_REQUEST, "there is no such span");
    struct buffer json = {0};
    struct error error;
    return send_json(connection, append_figures(&json, overview, span.begin, span.end, &error), &json,
                     &error);
}

static const struct route {
    const char *method, *path;
    http_result (*send)(struct server *server, struct MHD_Connection *connection);
    bool needs_roofline;
} routes[] = {
    {"GET", "/", send_page, false},         {"GET", "/picture", send_picture, false},
    {"GET", "/spot", send_spot, false},     {"GET", "/figures", send_figures, false},
    {"GET", "/bursts", send_bursts, true},  {"GET", "/sync", send_sync, false},
    {"POST", "/export", send_export, true},
};

/* Called once for the headers, then for each part of a body, which no route takes, and once more. An
 * answer to the first call closes the connection. */
static http_result answer_request(void *context, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *body,
                                  size_t *body_size, void **request)
{
    (void)version;
    (void)body;
    struct server *server = context;
    const struct credentials credentials = {
        .host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host"),
        .origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin"),
        .token = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token"),
    };
    const char *refusal = access_refusal(&credentials, server->token);
    if (refusal)
        return send_text(connection, MHD_HTTP_FORBIDDEN, refusal);
    if (!*request || *body_size > 0) {
        *request = server;
        *body_size = 0;
        return MHD_YES;
    }
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        if (strcmp(path, route->path) == 0 && strcmp(method, route->method) == 0 &&
            (server->service.view->analysis || !route->needs_roofline))
            return route->send(server, connection);
    }
    return send_text(connection, MHD_HTTP_NOT_FOUND, "there is no such page");
}

static int listen_on_loopback(struct server *server, uint16_t port, struct error *error)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    const int yes = 1;
    server->listener = socket(AF_INET, SOCK_STREAM, 0);
    if (server->listener < 0 || setsockopt(server->listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) ||
        bind(server->listener, (struct sockaddr *)&address, size) || listen(server->listener, BACKLOG) ||
        getsockname(server->listener, (struct sockaddr *)&address, &size))
        return fail_errno(error, "cannot listen on 127.0.0.1:%u", (unsigned)port);
    (void)snprintf(server->address, sizeof server->address, "http://127.0.0.1:%u/?token=%s",
                   (unsigned)ntohs(address.sin_port), server->token);
    return 0;
}

struct server *server_create(uint16_t port, struct error *error)
{
    struct server *server = calloc(1, sizeof *server);
    if (!server) {
        fail_memory(error);
        return NULL;
    }
    server->listener = -1;
    if (token_make(server->token, error) || listen_on_loopback(server, port, error)) {
        server_destroy(server);
        return NULL;
    }
    return server;
}

void server_destroy(struct server *server)
{
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    if (server->listener >= 0)
        (void)close(server->listener);
    spool_destroy(server->bursts);
    buffer_release(&server->page);
    free(server);
}

static int spool_block(void *spool, struct text block, struct error *error)
{
    return spool_append(spool, block.bytes, block.length, NULL, error);
}

int server_start(struct server *server, const struct service *service, struct error *error)
{
    const struct analysis *analysis = service->view->analysis;
    server->service = *service;
    if (analysis) {
        server->bursts = spool_create(analysis->run, error);
        if (!server->bursts || encode_bursts(analysis, spool_block, server->bursts, error))
            return -1;
    }
    if (append_served_page(&server->page, service->view, error))
        return -1;

    /* One thread answers every request, so exports never overlap. */
    server->daemon = MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, answer_request, server,
                                      MHD_OPTION_LISTEN_SOCKET, server->listener, MHD_OPTION_CONNECTION_LIMIT,
                                      (unsigned)CONNECTION_LIMIT, MHD_OPTION_CONNECTION_TIMEOUT,
                                      (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    server->listener = -1;
    return server->daemon ? 0 : fail(error, "cannot start the server");
}

const char *server_address(const struct server *server)
{
    return server->address;
}
