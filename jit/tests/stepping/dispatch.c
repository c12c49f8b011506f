struct pair { long first, second, third; };

int twice(int x) { return 2 * x; }
int square(int x) { return x * x; }
int (*volatile chosen)(int) = twice;

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int perform(int code, int *cell) {
    switch (code) {
    case 0: return *cell += 5;
    case 1: return chosen(*cell);
    case 2: chosen = square; // falls through
    case 3: return fibonacci(6);
    case 4: *cell = 9; break;
    case 6: return -*cell;
    case 1000: return 0;
    }
    return *cell;
}

long spread(struct pair p, int a, int b, int c, int d, int e, int f, int g) { return p.third + a + g; }

int main(void) {
    int cell = 1, sum = 0;
    for (int i = 0; i < 16; i++) sum += perform(i % 8, &cell);
    struct pair p = {1, 2, sum};
    return spread(p, 1, 2, 3, 4, 5, 6, 7) == 0;
}
