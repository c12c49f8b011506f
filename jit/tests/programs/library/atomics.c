#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <stdatomic.h>
static atomic_int counter = ATOMIC_VAR_INIT(5);
static atomic_flag flag = ATOMIC_FLAG_INIT;

int main(void) {
    int expected = 4, cells[3];
    SHOW(atomic_fetch_add(&counter, 2)); SHOW(atomic_fetch_sub_explicit(&counter, 1, memory_order_relaxed));
    SHOW(atomic_fetch_or(&counter, 9)); SHOW(atomic_fetch_and(&counter, 12)); SHOW(atomic_fetch_xor(&counter, 5));
    SHOW(atomic_compare_exchange_strong(&counter, &expected, 1)); SHOW(expected);
    while (!atomic_compare_exchange_weak(&counter, &expected, 20)) {}
    SHOW(atomic_exchange(&counter, 3)); SHOW(counter++); SHOW(counter *= 5); SHOW(counter >>= 1);
    SHOW(atomic_flag_test_and_set(&flag)); SHOW(atomic_flag_test_and_set(&flag));
    atomic_flag_clear(&flag);
    atomic_thread_fence(memory_order_seq_cst);
    atomic_signal_fence(memory_order_acquire);
    _Atomic(unsigned char) byte;
    atomic_init(&byte, 255);
    _Atomic double real = 1.5;
    int *_Atomic pointer = cells;
    pointer += 2;
    SHOW(++byte); SHOW(real *= 4); SHOW(--pointer - cells); SHOW(atomic_is_lock_free(&counter));
    _Atomic struct pair { short a, b; } both;
    atomic_store(&both, ((struct pair){1, 2}));
    struct pair seen = atomic_load(&both);
    SHOW(seen.b);
}
