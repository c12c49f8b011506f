int x = 1;
int x = 2; // error: `x` is already defined

int x;
long x; // error: declared as `long` here, but as `int` earlier

int f(int);
int f(long); // error: declared as `int (long)` here

int f();
int f(char); // error: declared as

int f(int);
int f() { return 0; } // error: do not match its prototype

void f(void) {}
void f(void) {} // error: `f` is already defined

void f(void) { int x; int x; } // error: already declared in this scope

void f(int x) { int x; } // error: already declared in this scope

void f(int x, int x); // error: already declared

typedef int T;
int T; // error: already declared

typedef int T;
typedef long T; // error: already a typedef for `int`

typedef int T = 1; // error: a typedef cannot have an initializer

int x;
static int x; // error: is `static` here

static int x;
int x; // error: is not `static` here

extern int x;
_Thread_local int x; // error: `_Thread_local`

void f(void) { _Thread_local int x; } // error: needs `static` or `extern`

void f(void) { static int g(void); } // error: cannot be `static`

void f(void) { extern int x = 1; } // error: cannot be initialized inside a function

register int x; // error: cannot be `register`

void x; // error: cannot have the type `void`

void f(void) { struct s x; } // error: `struct s`, which is not defined here

struct s x; // error: `struct s`, which is not defined here

void f(void) { int a[]; } // error: needs a length or an initializer

int a[-1]; // error: cannot be negative

int a[1.5]; // error: must be an integer

int n;
int a[n]; // error: must be a constant

void f(int n) { static int a[n]; } // error: needs a constant length

void f(int n) { int a[n] = {1}; } // error: cannot be initialized

int a[2][]; // error: cannot hold the incomplete type `int[]`

void a[2]; // error: cannot hold the incomplete type `void`

int a[2](void); // error: not functions

int f(void)[2]; // error: cannot return an array

int f(void)(void); // error: cannot return a function

char a[1L << 62]; // error: too large

int a[static 2]; // error: first brackets of a parameter

void f(void) { int a[*]; } // error: only in a prototype

void f(int a[*]) {} // error: only in a prototype

void f(void, int); // error: `void` must be the whole parameter list

void f(void x); // error: cannot have the type `void`

void f(static int x); // error: a parameter cannot be `static`

struct s;
void f(struct s x) {} // error: incomplete type

struct s f(void) {} // error: returns the incomplete type

int f(a) int b; { return 0; } // error: not one of the function's parameters

int f(void) = 0; // error: cannot have an initializer

restrict int x; // error: only a pointer to an object can be `restrict`

_Atomic(int[2]) x; // error: cannot be `_Atomic`

_Alignas(3) int x; // error: power of two

_Alignas(1) int x; // error: cannot lower the alignment

_Static_assert(sizeof(int) == 2, "small ints"); // error: this static assertion fails: small ints

void f(void) { __auto_type x; } // error: `__auto_type` needs

struct s { int a; };
struct s { int a; }; // error: `struct s` is already defined

struct s { struct s { int a; } b; }; // error: already defined

struct s;
union s *p; // error: already the tag of `struct s`

struct s { int a, a; }; // error: already a member named `a`

struct s { int a; union { int a; }; }; // error: already a member named `a`

struct s { struct s inner; }; // error: incomplete type `struct s`

struct s { int f(void); }; // error: cannot be a function

struct s { static int a; }; // error: a member cannot be `static`

struct s { int a = 1; }; // error: expected `;`

struct s { int a[]; int b; }; // error: must come last

struct s { int a[]; }; // error: needs another member

union u { int a, b[]; }; // error: a union cannot have a flexible

struct s { int a : 33; }; // error: at most 32 wide

struct s { _Bool a : 2; }; // error: at most 1 wide

struct s { int a : -1; }; // error: negative

struct s { int a : 0; }; // error: cannot have a name

struct s { float a : 2; }; // error: must have an integer type

enum { A, A }; // error: already declared

int n;
enum { A = n }; // error: must be constant

enum { A = 2147483647, B }; // error: overflows `int`

enum e : unsigned char { A = 256 }; // error: does not fit

void f(int *) __attribute__((must_write(2))); // error: has no parameter 2

void f(const int *) __attribute__((must_write(1))); // error: writable type

void f(int *) __attribute__((must_write_if_true(1))); // error: returns an integer or a pointer

int g(void) __attribute__((alias("f"))); // error: this file does not define `f`

int x;
int g(void) __attribute__((alias("x"))); // error: another kind of thing

int x;
int y __attribute__((alias("x"))) = 1; // error: cannot also be a definition

int g(void) __attribute__((alias(f))); // error: must be a string
