#include <pthread.h>
#include <time.h>
#include <unistd.h>
#include "job.h"

static struct job job;

// Processor time passes only while main really is working.
static void *cancel(void *unused) {
    clock_t start = clock();
    while (clock() - start < CLOCKS_PER_SEC / 100)
        usleep(2000);
    job.cancelled = 1;
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, cancel, NULL);
    work(&job);
    return 0;
}
