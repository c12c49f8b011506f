#include <pthread.h>
#include <stdio.h>

static _Thread_local int depth = 5;

static void *dig(void *bottom) {
    volatile char room[1 << 20];
    room[0] = 1;
    if (++depth < (long)bottom) dig(bottom);
    return (void *)(long)(depth + room[0]);
}

int main(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 20);
    pthread_t thread;
    void *result;
    pthread_create(&thread, &attributes, dig, (void *)40);
    pthread_join(thread, &result);
    printf("%ld %d\n", (long)result, depth);
}
