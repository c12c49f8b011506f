int f(int count) { return cuont; } // error: `cuont` is not declared

void f(void) { { int x; } x = 1; } // error: `x` is not declared

void f(void) { 1 = 2; } // error: not an object

void f(int x) { x + 1 = 2; } // error: not an object

void f(int x) { (long)x = 2; } // error: not an object

void f(int x) { (int)x = 2; } // error: not an object

void f(int x) { +x = 2; } // error: not an object

void f(int x) { x++ ++; } // error: not an object

void f(int x) { (x, x) = 1; } // error: not an object

void f(int x) { (x ? x : x) = 1; } // error: not an object

enum { A };
void f(void) { A++; } // error: not an object

struct s { int a; } g(void);
void f(void) { g().a = 1; } // error: not an object

void f(const int *p) { *p = 1; } // error: `const`

void f(const int x) { x++; } // error: `const`

struct s { int a; };
void f(const struct s *p) { p->a = 1; } // error: `const`

struct s { const int a; } x, y;
void f(void) { x = y; } // error: has a `const` member

int a[2], b[2];
void f(void) { a = b; } // error: an array cannot be changed as a whole

void f(void *p) { *p = 1; } // error: incomplete type `void`

void f(int x) { *x; } // error: `*` needs a pointer

void f(int x) { x[0]; } // error: only an array or a pointer can be indexed

void f(int *p) { p[1.0]; } // error: an index must be an integer

void f(int x) { &(x + 1); } // error: has no address

void f(register int x) { &x; } // error: `register`

struct s { int a : 1; } v;
void f(void) { &v.a; } // error: a bit-field has no address

struct s { int a : 1; } v;
long n = sizeof v.a; // error: bit-field

long n = sizeof(struct s); // error: the size of `struct s` is not known

extern int a[];
long n = sizeof a; // error: the size of `int[]` is not known

struct s;
void f(struct s *p) { p + 1; } // error: the size of `struct s` is not known

struct s;
void f(struct s *p) { p->a; } // error: its members are unknown

struct s { int a; };
void f(struct s *p) { p.a; } // error: write `->a`

struct s { int a; };
void f(struct s v) { v->a; } // error: write `.a`

void f(int x) { x.a; } // error: `int` is not a struct or union

void f(double x) { x % 2; } // error: `%` cannot be applied to `double` and `int`

void f(double x) { x << 1; } // error: `<<` cannot be applied

void f(double x) { ~x; } // error: `~` cannot be applied to `double`

void f(int *p) { -p; } // error: `-` cannot be applied to `int *`

void f(int *p) { p + p; } // error: `+` cannot be applied

void f(int *p) { p *= 2; } // error: `*` cannot be applied

void f(int *p, long *q) { p - q; } // error: `-` cannot be applied

void f(int *p) { p < 1.0; } // error: `<` cannot be applied

struct s { int a; } x;
void f(void) { x == x; } // error: `==` cannot be applied to `struct s`

struct s { int a; } x;
void f(void) { !x; } // error: `!` cannot be applied

struct s { int a; } x;
void f(void) { x++; } // error: `++` cannot be applied

struct s { int a; } x;
void f(void) { if (x) {} } // error: a condition must be a number or a pointer

struct s { int a; } x;
void f(int c) { c ? x : 1; } // error: cannot choose between

struct s { int a; } x;
struct t { int a; } y;
void f(void) { x = y; } // error: needs `struct s`, but this is `struct t`

struct s { int a; } x;
void f(void) { (int)x; } // error: cannot be cast

void f(int *p) { (double)p; } // error: cannot be cast

void f(int x) { (int[2])x; } // error: cannot be cast

union u { int a; };
void f(double x) { (union u)x; } // error: no member of the type `double`

void g(void);
int f(void) { return g(); } // error: has no value

void g(void);
void f(void) { g() + 1; } // error: cannot be applied to `void`

void f(int x) { x(); } // error: not a function

void g(int, int);
void f(void) { g(1); } // error: `g` takes 2 arguments, but is given 1

void g(void);
void f(void) { g(1); } // error: `g` takes 0 arguments, but is given 1

void g(char *, ...);
void f(void) { g(); } // error: takes at least 1 argument,

void g(int *);
void f(void) { g(1.5); } // error: argument 1 needs `int *`

int x = _Generic(1, long: 1); // error: no choice for `int`

int x = _Generic(1, int: 1, signed: 2); // error: already has a choice

int x = _Generic(1, default: 1, default: 2); // error: already has a `default`

int x = ({ 1; }); // error: only inside a function

void f(int n) { (int[n]){1}; } // error: needs a fixed size

void f(int n) { __builtin_va_list l; __builtin_va_start(l, n); } // error: takes `...`

void f(int n) { __builtin_va_arg(n, int); } // error: must be a `va_list`

void f(int n) { __builtin_clz(); } // error: takes 1 argument

void f(float *p) { __builtin_add_overflow(1, 2, p); } // error: must be an integer
