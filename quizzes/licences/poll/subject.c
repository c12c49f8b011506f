int plain;

int poll_plain(int tries) {
    int seen = 0;
    for (int i = 0; i < tries; i++)
        seen |= plain;
    return seen;
}

int poll_fenced(int tries) {
    int seen = 0;
    for (int i = 0; i < tries; i++) {
        __asm__ volatile("" ::: "memory");
        seen |= plain;
    }
    return seen;
}
