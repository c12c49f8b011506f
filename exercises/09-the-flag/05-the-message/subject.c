#include <stdatomic.h>

int message;

volatile int volatile_asked, volatile_sent;

int receive_volatile(void) {
    message = 0;
    volatile_asked = 1;
    while (!volatile_sent) {
    }
    return message;
}

atomic_int asked, sent;

int receive_atomic(void) {
    message = 0;
    atomic_store_explicit(&asked, 1, memory_order_release);
    while (!atomic_load_explicit(&sent, memory_order_acquire)) {
    }
    return message;
}
