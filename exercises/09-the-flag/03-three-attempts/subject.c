#include <stdatomic.h>

int plain_flag;
volatile int volatile_flag;
atomic_int shared_flag;

void wait_with_barrier(void) {
    while (!plain_flag)
        __asm__ volatile("" ::: "memory");
}

void wait_with_volatile(void) {
    while (!volatile_flag) {
    }
}

void wait_with_atomic(void) {
    while (!atomic_load(&shared_flag)) {
    }
}
