f(void) { return 0; } // warning: taken to be `int`

int f(void) { return g(); } // warning: `g` is called before it is declared

int f(void) { return puts("a"); } // warning: add `#include <stdio.h>`

int *p = 5; // warning: convert only by a cast

void f(long *q) { int *p = q; } // warning: needs `int *`, but this is `long *`

void f(const char *q) { char *p = q; } // warning: a qualifier is lost

int f(int *p, long *q) { return p == q; } // warning: mixes `int *` and `long *`

int f(int x) { return x / 0; } // warning: divides by zero

int *f(void) { int x; return &x; } // warning: the address of `x`

char *f(void) { char s[4]; return &s[1]; } // warning: the address of `s`

int *f(int *p) { static int x; return p ? &p[1] : &x; }

int x __attribute__((sparkly)); // warning: no attribute `sparkly`

int f(int x) { int unused, unset; if (x = unset) return 1; }

void f(size_t); // warning: `size_t` is not a type, so this is not a prototype

void f(struct s *); // warning: `struct s` is new here

#include <stdio.h>
void f(void) { prinft(""); } // warning: did you mean `printf`?
