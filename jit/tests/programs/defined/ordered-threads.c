#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static int before = 1, counted, message, fenced, asked, locked;
static char cells[2];
static atomic_int ready, fence_flag, spin;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void *count(void *cell) {
    *(char *)cell = before;
    for (int i = 0; i < 200; i++) {
        pthread_mutex_lock(&mutex);
        counted += before;
        pthread_mutex_unlock(&mutex);
        while (atomic_exchange_explicit(&spin, 1, memory_order_acquire)) {}
        locked++;
        atomic_store_explicit(&spin, 0, memory_order_release);
    }
    return NULL;
}

static void *send(void *unused) {
    message = 42;
    atomic_store_explicit(&ready, 1, memory_order_release);
    fenced = 43;
    atomic_thread_fence(memory_order_release);
    atomic_store_explicit(&fence_flag, 1, memory_order_relaxed);
    pthread_mutex_lock(&mutex);
    asked = 44;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    before = 2;
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, count, &cells[i]);
    pthread_create(&threads[2], NULL, send, NULL);
    while (!atomic_load_explicit(&ready, memory_order_acquire)) {}
    printf("%d\n", message);
    while (!atomic_load_explicit(&fence_flag, memory_order_relaxed)) {}
    atomic_thread_fence(memory_order_acquire);
    printf("%d\n", fenced);
    pthread_mutex_lock(&mutex);
    while (!asked) pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    printf("%d %d %d %d\n", asked, counted, locked, cells[0] + cells[1]);
}
