#include <pthread.h>
#include "shared.h"

static struct colour colour;
static struct progress progress;

static void *reader(void *unused) {
    note_read(&progress);
    return unused;
}

int main(void) {
    set_all(&colour);
    set_ends(&colour);

    pthread_t thread;
    pthread_create(&thread, 0, reader, 0);
    note_written(&progress);
    pthread_join(thread, 0);
    return 0;
}
