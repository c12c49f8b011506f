#include <stdlib.h>
#include <string.h>
#include "session.h"

void close_session(struct session *s) {
    memset(s, 0, sizeof *s);
    free(s);
}
