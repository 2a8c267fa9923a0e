/* Serves the page on loopback, from a thread of its own. It is built only with libmicrohttpd. */
#ifndef VIEW_SERVER_H
#define VIEW_SERVER_H

#include "view/view.h"

struct service {
    const struct view *view;
    const char *sync_paths[2]; /* Paraver's time sync file lies beside one of these; NULL is none */
    /* Called on the server's thread after each export. */
    int (*announce)(const struct window_files *files, struct error *error);
};

struct server;

/* Takes the port, or any free one for 0, so that a busy one is known before a long read. */
struct server *server_create(uint16_t port, struct error *error);
/* Waits for the request in hand. */
void server_destroy(struct server *server);

/* What `service` points to must outlive the server. */
MUST_CHECK int server_start(struct server *server, const struct service *service, struct error *error);
/* With the token. */
const char *server_address(const struct server *server);

#endif
