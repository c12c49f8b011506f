#include <pthread.h>
#include <stdio.h>

void put(int value);
int take(void);

static void *sensor(void *unused) {
    put(21);
    put(22);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, sensor, NULL);
    int first = take();
    printf("%d %d\n", first, take());
    pthread_join(thread, NULL);
    return 0;
}
