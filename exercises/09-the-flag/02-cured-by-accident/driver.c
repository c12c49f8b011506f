#include <pthread.h>
#include <time.h>
#include <unistd.h>

extern int ready;
void wait_sleeping(void), wait_counting(void);

static void *prepare(void *unused) {
    clock_t start = clock();
    while (clock() - start < CLOCKS_PER_SEC / 200)
        usleep(2000);
    ready = 1;
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, prepare, NULL);
    WAIT();
    return 0;
}
