#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

extern int ready;
void wait_until_ready(void);

// Processor time, unlike the time of day, passes only while main really is waiting.
static void *prepare(void *unused) {
    clock_t start = clock();
    while (clock() - start < CLOCKS_PER_SEC / 100)
        usleep(2000);
    ready = 1;
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, prepare, NULL);
    wait_until_ready();
    printf("ready is %d\n", ready);
    return 0;
}
