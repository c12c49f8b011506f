// flags: -ftrivial-auto-var-init=pattern
struct padded { char c; int i; };
struct partly { int size; double scale; char buffer[64] __attribute__((uninitialized)); long end; };

void variables(int n) {
    int number;
    float real;
    char *pointer;
    struct partly partly;
    struct padded given = {1, 2};
    __attribute__((uninitialized)) int left;
    char sized[n];
    switch (n) {
        int bypassed;
    case 1:
        bypassed = 1;
    }
}
