#include <stdio.h>
#include <setjmp.h>
static jmp_buf *handler;
static void descend(int depth) {
    char frame[depth + 1];
    frame[depth] = depth;
    if (depth == 5) longjmp(*handler, frame[depth]);
    descend(depth + 1);
    puts("never");
}
static int attempt(int unchanged) {
    jmp_buf here, *outer = handler;
    volatile int tries = 0;
    int product = unchanged * 7;
    handler = &here;
    switch (setjmp(here)) {
    case 0: tries++; descend(0); break;
    case 5: tries += 10; longjmp(here, 0);
    case 1: tries += 100;
    }
    handler = outer;
    return tries + product * 1000;
}

int main(void) {
    jmp_buf top;
    handler = &top;
    for (volatile int round = 1; round < 3; round++) {
        if (setjmp(top)) continue;
        printf("%d\n", attempt(round));
        descend(3);
    }
}
