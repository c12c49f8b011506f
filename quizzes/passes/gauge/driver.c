int gauge(int level);
int sample(void) { return 1; }

int main(void) { return gauge(1) != 2; }
