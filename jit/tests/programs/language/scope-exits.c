// Every way out of a scope runs its cleanups and gives back its variable-length arrays.
#include <stdio.h>
static void done(int *name) { printf("%d ", *name); }
#define GUARD(n) int guard##n __attribute__((cleanup(done))) = n

static int leave(int how) {
    GUARD(1);
    for (int round = 0; round < 2; round++) {
        GUARD(2);
        switch (how) {
        case 0: { GUARD(3); break; }
        case 1: { GUARD(4); continue; }
        case 2: { GUARD(5); goto out; }
        case 3: return ({ GUARD(6); guard6 + guard2; });
        }
    }
out:
    return guard1++;
}

static int backwards(int n) {
    char *first = 0;
    int moved = 0, rounds = 0;
again:;
    char buffer[n];
    if (!first) first = buffer;
    moved += first != buffer;
    if (++rounds < 10000) goto again;
    return moved;
}

static int revisited(void) {
    int *p = 0, sum = 0;
    {
    top:
        if (p) sum += *p;
        int kept = 5;
        if (!p) { p = &kept; goto top; }
    }
    return sum;
}

int main(void) {
    for (int how = 0; how < 4; how++) printf("-> %d\n", leave(how));
    printf("%d %d\n", backwards(4096), revisited());
    int found = ({ __label__ stop; int i; for (i = 0;; i++) if (i == 3) goto stop; stop: i; });
    printf("%d %d\n", found, ({ __label__ stop; goto stop; stop: 4; }));
}
