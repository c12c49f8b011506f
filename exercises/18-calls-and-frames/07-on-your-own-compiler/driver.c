#include <stdio.h>
#include <stdlib.h>

void walk(int depth);
int tally(int seen, int wanted);
int is_even(unsigned n);

void name_level(char *path, int depth) { snprintf(path, 1000, "level %d", depth); }
void visit(const char *path) { puts(path); }
int is_odd(unsigned n) { return n == 0 ? 0 : is_even(n - 1); }

int main(int argc, char **argv) {
    walk(2);
    printf("%d %d\n", tally(3, 3), is_even(argc > 1 ? atoi(argv[1]) : 10));
    return 0;
}
