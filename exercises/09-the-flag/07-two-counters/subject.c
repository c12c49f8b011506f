#include <stdatomic.h>

volatile int rough;
atomic_int exact;

void count_volatile(int n) {
    for (int i = 0; i < n; i++)
        rough++;
}

void count_atomic(int n) {
    for (int i = 0; i < n; i++)
        atomic_fetch_add_explicit(&exact, 1, memory_order_relaxed);
}
