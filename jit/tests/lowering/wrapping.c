// flags: -fno-strict-overflow -fno-strict-aliasing
int next(int *p, int i) { return p[i] + 1; }
