#include <stdio.h>

long margin(long home, long away);

void say(long n) {}

long score(long n) {
    static long calls;
    return n * ++calls + 7;
}

int main(void) {
    long values[] = {0, -4, 9, 6000000000};
    for (int i = 0; i < 16; i++)
        printf("%ld\n", margin(values[i / 4], values[i % 4]));
    return 0;
}
