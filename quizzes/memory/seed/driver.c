void wipe_last(void), wipe_between(void), wipe_with_barrier(void), wipe_twice(void);

void gather(char *seed) { seed[0] = 42; }
int stir(const char *seed) { return seed[0]; }

int main(void) {
    wipe_last();
    wipe_between();
    wipe_with_barrier();
    wipe_twice();
    return 0;
}
