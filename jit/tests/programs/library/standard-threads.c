#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <threads.h>
static mtx_t lock;
static tss_t key;
static int total;
static void release(void *value) { mtx_lock(&lock); total += 100; mtx_unlock(&lock); }
static int work(void *argument) {
    static thread_local int calls;
    tss_set(key, argument);
    thrd_yield();
    thrd_sleep(&(struct timespec){.tv_nsec = 1000}, NULL);
    return *(int *)tss_get(key) + ++calls;
}

int main(void) {
    thrd_t threads[2];
    int inputs[] = {10, 20}, result;
    SHOW(mtx_init(&lock, mtx_plain) == thrd_success && tss_create(&key, release) == thrd_success);
    for (int i = 0; i < 2; i++) thrd_create(&threads[i], work, &inputs[i]);
    for (int i = 0; i < 2; i++) thrd_join(threads[i], &result), SHOW(result);
    SHOW(total);
}
