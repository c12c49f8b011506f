int value(int *p) { return p[2]; }

int *place(int *p) { return p + 2; }

long wide(long *p) { return p[2]; }

int indirect(int **p) { return *p[2]; }

void put(int *p, int x) { p[2] = x; }

void put_swapped(int x, int *p) { p[2] = x; }
