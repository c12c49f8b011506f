#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

extern int message;
extern volatile int volatile_asked, volatile_sent;
extern atomic_int asked, sent;
int receive_volatile(void), receive_atomic(void);

static void *sender(void *unused) {
    while (!volatile_asked)
        usleep(1000);
    message = {{message}};
    volatile_sent = 1;

    while (!atomic_load_explicit(&asked, memory_order_acquire))
        usleep(1000);
    message = {{message}};
    atomic_store_explicit(&sent, 1, memory_order_release);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, sender, NULL);
    int first = receive_volatile();
    int second = receive_atomic();
    printf("%d %d\n", first, second);
    return pthread_join(thread, NULL);
}
