// Functions whose first instruction is the top of a loop, before and after ones that never run.
__attribute__((noinline)) void fill(int *p, int n) { do { *p++ = n; } while (--n); }
void unentered(volatile int *p) { do { --*p; } while (*p); }
__attribute__((noinline)) void drain(volatile int *p) { do { --*p; } while (*p); }

int cells[100];

int main(void) {
    fill(cells, 100);
    fill(cells, 10);
    fill(cells, 5);
    drain(cells);
    return 0;
}
