int choose(int first, int second), best(void);

void fill(int *out) { *out = 0; }
int next(void) { return 0; }

int main(void) { return choose(1, 0) + best() != 11; }
