#define READ_ONCE(x) (*(volatile __typeof__(x) *)&(x))

int stop;
int pause_length = 3;

int poll_with_barrier(void) {
    int waited = 0;
    for (int i = 0; i < {{tries}}; i++) {
        waited += pause_length;
        if (stop)
            break;
        __asm__ volatile("" ::: "memory");
    }
    return waited;
}

int poll_with_once(void) {
    int waited = 0;
    for (int i = 0; i < {{tries}}; i++) {
        waited += pause_length;
        if (READ_ONCE(stop))
            break;
    }
    return waited;
}
