#include <stdio.h>

void down(long n), up(long n);
long margin(long home, long away);

void say(long n) { printf("%ld ", n); }
long score(long n) { return 3 * n + 1; }

int main(void) {
    down({{n}});
    up({{n}});
    printf("%ld\n", margin(5, 2));
    return 0;
}
