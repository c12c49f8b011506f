#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
enum { THREADS = 4, ROUNDS = 1000 };
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_barrier_t barrier;
static sem_t finished;
static long guarded, turn;
static atomic_long lock_free;
static _Thread_local long own = 7;
static void greet(void) { puts("once"); }

static void *work(void *argument) {
    long id = (long)argument;
    pthread_once(&once, greet);
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < ROUNDS; i++) {
        pthread_mutex_lock(&lock);
        guarded++;
        pthread_mutex_unlock(&lock);
        lock_free += 2;
        own += id;
    }
    pthread_mutex_lock(&lock);
    while (turn != id) pthread_cond_wait(&changed, &lock);
    SHOW(turn++);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    sem_post(&finished);
    return (void *)own;
}

int main(void) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    sem_init(&finished, 0, 0);
    for (long id = 0; id < THREADS; id++) pthread_create(&threads[id], NULL, work, (void *)id);
    for (int i = 0; i < THREADS; i++) sem_wait(&finished);
    for (int i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        SHOW(result);
    }
    SHOW(guarded + lock_free + own);
}
