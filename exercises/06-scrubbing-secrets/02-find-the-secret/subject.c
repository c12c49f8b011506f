#include <stdlib.h>
#include <string.h>
#include "login.h"

struct login *log_in(const char *user, const char *phrase) {
    struct login *l = malloc(sizeof *l);
    strncpy(l->user, user, sizeof l->user);
    strncpy(l->phrase, phrase, sizeof l->phrase);
    return l;
}

void log_out(struct login *l) {
    memset(l, 0, sizeof *l);
    free(l);
}

// The driver calls log_out(log_in("guest", "black{{rest}}")).
