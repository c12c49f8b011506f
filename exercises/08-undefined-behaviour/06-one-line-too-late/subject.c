#include <stddef.h>

struct peer {
    char host[{{bytes}}];
    int port;
};

int port_of(const struct peer *p) {
    int port = p->port;
    if (p == NULL)
        return -1;
    return port;
}
