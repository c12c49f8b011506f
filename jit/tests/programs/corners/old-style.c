// C from before prototypes.
int printf();
int strlen(char *);
static counter = 2;
const limit = 5;
double halve();

sum(a, b) { return a + b; }
double mixed(c, f, s, p) char c; float f; short s; register char *p; { return c + f + s + *p; }
int prototyped(int, double);
int prototyped(c, f) char c; float f; { return c + (int)f; }
first(array, function) int array[], function(); { return function(array[0], array[1]); }
nothing() { return; }

main() {
    auto x = 3;
    register y = 4;
    int pair[2], (*any)() = sum;
    float f = 1.5f;
    pair[0] = 5, pair[1] = 6;
    nothing();
    printf("%d %d %d\n", sum(x, y), any('a', (short)1), undeclared(counter));
    printf("%g %g\n", mixed(257, f, 3, "A"), halve(f));
    printf("%d %d %d\n", prototyped(258, 2.5), first(pair, sum), limit);
    printf("%d\n", strlen("four"));
    puts("implicitly declared");
    return 0;
}
undeclared(n) { return -n; }
double halve(d) double d; { return d / 2; }
