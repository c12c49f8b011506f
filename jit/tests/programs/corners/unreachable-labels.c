// Code that cannot be fallen into can still be jumped into.
#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
static void in_dead_branch(int turns) {
    if (0) {
again:  SHOW(turns);
    }
    if (turns--) goto again;
}
static void in_dead_operand(int turns) {
    1 ? puts("live") : ({
        int i = 1;
        while (1)
            while (i--)
back:           puts("dead");
        goto back;
        0;
    });
    turns && ({ if (turns > 1) goto out; puts("one"); out: 1; });
    0 && ({ inner: puts("never"); goto inner; 1; });
}
static int irreducible(int n) {
    int steps = 0;
    if (n & 1) goto odd;
    for (;;) {
        steps += 2;
odd:    if (++steps > n) return steps;
    }
}
static int after_return(int n) {
    goto start;
    { int kept;
done:   return kept;
start:  kept = n * 2;
        goto done; }
}

int main(void) {
    in_dead_branch(2);
    in_dead_operand(1);
    in_dead_operand(2);
    SHOW(irreducible(6) * 100 + irreducible(7));
    SHOW(after_return(4));
    do { continue; } while (0);
    goto end;
    for (;;);
end:;
}
