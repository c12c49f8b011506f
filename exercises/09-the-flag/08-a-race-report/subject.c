#include <stdatomic.h>

int reading;
atomic_int full, puts_made, takes_made;

void put(int value) {
    while (atomic_load_explicit(&full, memory_order_acquire)) {
    }
    reading = value;
    atomic_store_explicit(&full, 1, memory_order_release);
    atomic_fetch_add_explicit(&puts_made, 1, memory_order_relaxed);
}

int take(void) {
    while (!atomic_load_explicit(&full, memory_order_acquire)) {
    }
    int value = reading;
    atomic_store_explicit(&full, 0, memory_order_relaxed);
    atomic_fetch_add_explicit(&takes_made, 1, memory_order_relaxed);
    return value;
}
