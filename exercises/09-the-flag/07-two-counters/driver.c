#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

extern atomic_int exact;
void count_volatile(int n), count_atomic(int n);

static void *work(void *unused) {
    count_volatile(10000);
    count_atomic(10000);
    return NULL;
}

int main(void) {
    pthread_t workers[{{threads}}];
    for (int i = 0; i < {{threads}}; i++)
        pthread_create(&workers[i], NULL, work, NULL);
    for (int i = 0; i < {{threads}}; i++)
        pthread_join(workers[i], NULL);
    printf("%d\n", atomic_load(&exact));
    return 0;
}
