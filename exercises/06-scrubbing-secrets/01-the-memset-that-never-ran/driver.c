#include <stdlib.h>
#include <string.h>
#include "session.h"

int main(void) {
    for (int i = 0; i < {{sessions}}; i++) {
        struct session *s = malloc(sizeof *s);
        strcpy(s->key, "open sesame");
        close_session(s);
    }
    return 0;
}
