#include <stddef.h>

struct session {
    char key[512];
};

void close_session(struct session *s);
