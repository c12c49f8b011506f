#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

int shared, sink;
volatile int flag;
atomic_int ready;
pthread_mutex_t one = PTHREAD_MUTEX_INITIALIZER, other = PTHREAD_MUTEX_INITIALIZER;

pthread_t start(void *(*work)(void *)) {
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    return thread;
}

void *set(void *unused) { shared = 1; return 0; } // slept: related
void slept(void) { start(set); usleep(1000); sink = shared; } // slept: data-race

void *raise_flag(void *unused) { usleep(1000); flag = 1; return 0; } // is_volatile: data-race
void is_volatile(void) { start(raise_flag); while (!flag) {} }

void *lock_other(void *unused) { pthread_mutex_lock(&other); shared++; pthread_mutex_unlock(&other); return 0; }
void two_locks(void) { start(lock_other); usleep(1000); pthread_mutex_lock(&one); shared++; } // two_locks: data-race

void *publish(void *unused) { shared = 1; atomic_store_explicit(&ready, 1, memory_order_relaxed); return 0; }
void relaxed(void) {
    start(publish);
    while (!atomic_load_explicit(&ready, memory_order_relaxed)) {}
    sink = shared; // relaxed: data-race
}

void *count(void *unused) { shared++; return 0; } // siblings: data-race
void siblings(void) { pthread_t a = start(count), b = start(count); pthread_join(a, 0); pthread_join(b, 0); }

struct { unsigned char low : 8, high : 8; } flags;
void *set_low(void *unused) { flags.low = 1; return 0; } // adjacent_bit_fields: related
void adjacent_bit_fields(void) { start(set_low); usleep(1000); flags.high = 1; } // adjacent_bit_fields: data-race
