// Calls that never return must not count the instructions after them.
#include <setjmp.h>
#include <stdlib.h>

jmp_buf escape;
volatile int before, after;

void maybe_jump(int depth) {
    if (depth == 2) longjmp(escape, 1);
}

void descend(int depth) {
    before++;
    maybe_jump(depth);
    after++;
    descend(depth + 1);
    after++;
}

void (*volatile finish)(int) = exit;

int main(void) {
    if (!setjmp(escape)) descend(0);
    before++;
    finish(0);
    after++;
}
