#include <stdlib.h>
#include <string.h>

struct reply {
    char name[24];
    char status; // Seven bytes of padding follow.
    long length;
};

void transmit(const struct reply *reply);

static void fill_in(struct reply *reply) {
    strncpy(reply->name, "{{name}}", sizeof reply->name);
    reply->status = 1;
    reply->length = 0;
}

void reply_from_stack(void) {
    struct reply reply;
    fill_in(&reply);
    transmit(&reply);
}

void reply_from_heap(void) {
    struct reply *reply = malloc(sizeof *reply);
    if (!reply)
        return;
    fill_in(reply);
    transmit(reply);
    free(reply);
}
