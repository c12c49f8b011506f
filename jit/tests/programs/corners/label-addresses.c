#include <stdio.h>
static int run(const char *code) {
    static void *const handlers[] = {&&stop, &&increment, &&twice};
    int value = 0;
    goto *handlers[*code++];
increment:
    value++;
    goto *handlers[*code++];
twice:
    value *= 2;
    goto *handlers[*code++];
stop:
    return value;
}

int main(void) { printf("%d\n", run("\1\2\2\1\2")); }
