// One alloca for each variable, branches and phis for the rest, and nothing from dead code.
int missing(void);
static inline int unused(void) { return missing(); }

int choose(int a, int b) {
    if (0) missing();
    if (a && !(b > 2 * 3)) return a ? b : 7;
    do {
        int inner = a || b;
        a += inner;
    } while (0);
    for (int i = 0; i < b; i++) a--;
}
