// flags: -Wall
void f(void) { int x; } // warning: the variable `x` is never used

void f(int parameter) { int x; (void)x; [[maybe_unused]] int y; int z __attribute__((unused)); }

int f(void) { int x; return x; } // warning: `x` is read here, but is never given a value

int f(void) { int x; x++; return x; } // warning: never given a value

void g(int *);
int f(void) { int x; g(&x); return x; }

int f(int x) { if (x) return 1; } // warning: can reach its end

#include <stdlib.h>
int f(int x) { if (x) return 1; abort(); }
int g(void) { for (;;) {} }
int main(void) {}

void f(int x) { if (x = 1) {} } // warning: this condition assigns

void f(int x) { while ((x = 0)) {} }

int f(int *p) { int x = *p; return p ? x : 0; }

#include <stdio.h>
void f(long n, char *s) {
    printf("%d", n); // warning: `%d` prints `int`, but this is `long`
    printf("%s %s", s); // warning: no argument for `%s`
    printf("%s", s, s); // warning: nothing that prints this argument
    printf("%*ld %% %zu %p %.2f %c", 1, n, sizeof n, s, 1.0f, *s);
}
