int limit(void) { return {{constant}}; }

long third(long a, long b, long c) { return c; }

int element(const int *table, long i) { return table[i + 3]; }

long blend(long a, long b) { return a + b * {{scale}}; }
