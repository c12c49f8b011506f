#include <stdatomic.h>

static int letter;
static atomic_int is_full;

// One thread sends, and one other receives. Whatever the sender wrote before
// it sent a letter, the receiver may read once it has that letter.
void send_letter(int value) {
    while (atomic_load_explicit(&is_full, memory_order_acquire)) {
    }
    letter = value;
    atomic_store_explicit(&is_full, 1, memory_order_release);
}

int receive_letter(void) {
    while (!atomic_load_explicit(&is_full, memory_order_acquire)) {
    }
    int value = letter;
    atomic_store_explicit(&is_full, 0, memory_order_release);
    return value;
}
