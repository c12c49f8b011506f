void f(void) { break; } // error: not inside a loop or a `switch`

void f(int x) { switch (x) { case 1: continue; } } // error: not inside a loop

void f(void) { case 1:; } // error: not inside a `switch`

void f(void) { default:; } // error: not inside a `switch`

void f(int x) { switch (x) { case 1: case 1:; } } // error: already has a case for 1

void f(int x) { switch (x) { case 1 ... 5: case 3:; } } // error: already has a case for 3

void f(int x) { switch (x) { default: default:; } } // error: already has a `default`

void f(int x) { switch (x) { case x:; } } // error: must be constant

void f(int x) { switch (x) { case 1.5:; } } // error: must be an integer

void f(double x) { switch (x) {} } // error: needs an integer

void f(void) { goto out; } // error: no label `out`

void f(void) { out: out:; } // error: already a label `out`

void f(int n) { goto in; int a[n]; in:; } // error: cannot enter the scope of `a`

void f(int n) { switch (n) { int a[n]; case 1:; } } // error: cannot enter the scope of `a`

void f(void) { goto in; ({ in:; }); } // error: cannot enter a statement expression

void f(void) { for (static int i;;) {} } // error: cannot be `static`

void f(void) { for (int i;;) {} i; } // error: `i` is not declared

int f(void) { return; } // error: needs a value

void f(void) { return 1; } // error: cannot return a value

void *f(void) { return &&nowhere; } // error: has no label `nowhere`

void *p = &&outside; // error: only a function can take a label's address

void f(double d) { goto *d; } // error: `goto *` needs a pointer

void f(void *p, int n) {
    goto *p; // error: cannot enter the scope of `a`
    int a[n];
    inside: p = &&inside;
}
