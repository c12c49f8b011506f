double _Complex z; // error: does not support `_Complex`

double z = 1.0i; // error: does not support `_Complex`

unsigned __int128 x; // error: does not support `__int128`

void f(void) { __int128 x; } // error: does not support `__int128`

long n = sizeof(__int128_t); // error: does not support `__int128_t`

_Float16 x; // error: does not support `_Float16`

_BitInt(7) x; // error: does not support `_BitInt`

constexpr int x = 1; // error: does not support `constexpr`

typedef int four __attribute__((vector_size(16))); // error: the attribute `vector_size`

typedef int wide __attribute__((mode(TI))); // error: the attribute `mode(TI)`

int x __attribute__((section("mine"))); // error: the attribute `section`

int g(void) __attribute__((weak)); // error: `weak` only on what the same file defines

void f(void) { asm("nop"); } // error: `asm` with instructions

void f(void) { asm goto("" :::: out); out:; } // error: `asm goto`

void f(void) { register int x asm("rax"); } // error: choosing a register

void f(void) { void g(void) {} } // error: nested functions

void f(int n) { struct { int a[n]; } x; } // error: variable-length array in a struct

void f(void) { __builtin_apply_args(); } // error: the builtin `__builtin_apply_args`

_Atomic long double x;
void f(void) { x = 1; } // error: only to objects of 1, 2, 4 or 8 bytes

struct { int small : 3; } s;
int f(int x) { return __builtin_add_overflow_p(x, 1, s.small); } // error: a bit-field here

__attribute__((aligned(64))) void f(void) {}
void g(void) { f(); }
void (*p)(void) = f; // error: the address of an `aligned` function

__attribute__((aligned(64))) void f(void);
long g(void) { return (long)&f; } // error: the address of an `aligned` function

int *__attribute__((aligned(32))) *p; // error: `aligned` between two `*`

#pragma scalar_storage_order big-endian // error: `#pragma scalar_storage_order` is not supported

#pragma GCC optimize("O3") // warning: is ignored
