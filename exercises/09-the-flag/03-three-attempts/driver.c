#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

extern int plain_flag;
extern volatile int volatile_flag;
extern atomic_int shared_flag;
void wait_with_barrier(void), wait_with_volatile(void), wait_with_atomic(void);

static void let_main_wait(void) {
    clock_t start = clock();
    while (clock() - start < CLOCKS_PER_SEC / 200)
        usleep(2000);
}

static void *set_flags(void *unused) {
    let_main_wait();
    plain_flag = 1;
    let_main_wait();
    volatile_flag = 1;
    let_main_wait();
    atomic_store(&shared_flag, 1);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, set_flags, NULL);
    wait_with_barrier();
    wait_with_volatile();
    wait_with_atomic();
    return pthread_join(thread, NULL);
}
