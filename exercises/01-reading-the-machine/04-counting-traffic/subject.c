void exchange(int *a, int *b) {
    int old = *a;
    *a = *b;
    *b = old;
}

void bump(int *counter) { *counter += 5; }

int *next(int *p) { return &p[1]; }
