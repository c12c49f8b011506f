class A { int n; }; int f(A a) { return a.n; } // error: `n` is a private member of `A`

class A { A(); }; A a; // error: `A::A()` is a private member

struct A { protected: static void f(); }; void g() { A::f(); } // error: is a protected member

struct A { A(); A(const A &) = delete; }; A f(A &a) { return a; } // error: `A::A(const A &)`, which is deleted

struct A { A(); A(A &&); }; void f(A &a) { A b = a; } // error: which is deleted

struct A { int &r; }; void f(A &a, A &b) { a = b; } // error: which is deleted

struct A { A(int); }; struct B { A a; }; B b; // error: `B::B()`, which is deleted

struct A { explicit A(int); }; A a = 1; // error: needs `A`, but this is `int`

struct A { explicit A(int); }; A f() { return {1}; } // error: is `explicit`

struct A { void f(); }; void g(const A &a) { a.f(); } // error: `A::f` is not `const`

struct A { int n; void f() const { n = 1; } }; // error: this is `const`

struct A { int n; static int f() { return n; } }; // error: there is no object here

struct A { A() : m(1) {} int n; }; // error: no member named `m`

struct A { int &r; A() {} }; // error: a reference must be initialized

struct A { void f(); }; void A::g() {} // error: does not match any earlier declaration

void f(long); void f(double); void g() { f(1); } // error: more than one function `f` can take `(int)`

void f(int *); void f(char *); void g() { f(1.0); } // error: no function `f` can take `(double)`

int f(); long f(); // error: is declared as

void f() {} void f() {} // error: already defined

void f(int &); void g() { f(1); } // error: argument 1 needs `int &`, but this is a temporary `int`

void f(int &&); void g(int n) { f(n); } // error: but this is a named `int`

int *f(void *p) { return p; } // error: needs `int *`, but this is `void *`

int *f(const int *p) { return static_cast<int *>(p); } // error: this cast needs `int *`

char c{300}; // error: narrowing

enum class E { A }; int n = E::A; // error: needs `int`, but this is `E`

enum class E { A }; int n = E::A + 1; // error: needs a cast

struct A {}; A f(A a) { return a + a; } // error: no `operator+` can take `(A, A)`

struct A { A(); }; void f(int n) { switch (n) { case 0: A a; case 1:; } } // error: skip its initialization

void f() { g(); } // error: `g` is not declared

struct P { int x, y; }; P p{.y = 1, .x = 2}; // error: no member `x` after those already given

template <class T> void f(T t) { t.g(); } void h() { f(1); } // error: `int` is not a class

template <class T> T f(T, T); int n = f(1, 2.0); // error: no function `f` can take `(int, double)`

#include <optional>
struct A { A(); A(A &&); }; void f(std::optional<A> &a) { auto b = a; } // error: which is deleted

template <int N> struct A { static const int n = A<N + 1>::n; }; int n = A<0>::n; // error: asif's limit

template <class T> void f(T t) { f(&t); } void g() { f(1); } // error: asif's limit

struct A { static A() {} }; // error: must be a member of its class, and not a `static` one

struct A { friend ~A() {} }; // error: must be a member of its class
