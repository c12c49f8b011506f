struct A {}; struct B : A {}; // error: inheritance is outside the subset

class A {}; class B final : public A {}; // error: inheritance is outside

struct A { virtual void f(); }; // error: a virtual function is outside

struct A { void f() = 0; }; // error: virtual function is outside

void f() { try {} catch (...) {} } // error: exception handling is outside

int f(int n) { return n ? n : throw 1; } // error: exception handling is outside

int f() { auto g = [](int x) { return x; }; return g(1); } // error: a lambda is outside

void g(int (*)()); void f() { g([] { return 1; }); } // error: a lambda is outside

void f() { [&] {}(); } // error: a lambda is outside

#include <map> // error: the header `<map>` is outside

#include <fstream> // error: the header `<fstream>` is outside

#include <string>
std::wstring v; // error: `std::wstring` is outside

#include <cstdio>
int f() { return std::gcd(1, 2); } // error: `std::gcd` is outside

#include <string>
auto f(std::string s) { return s.find_first_of("a"); } // error: `find_first_of` of `std::string` is outside

#include <cstdio>
std::string s; // error: `std::string` is not declared

template <class... T> void f(T...); // error: a variadic template is outside

template <template <class> class C> struct A; // error: as a template's parameter is outside

template <class T> concept Any = true; // error: a concept

template <class T> requires true void f(); // error: `requires` clause is outside

struct P { int x, y; }; void f(P p) { auto [x, y] = p; } // error: a structured binding is outside

struct P { int x, y; }; void f(P (&all)[2]) { for (auto &[x, y] : all) {} } // error: a structured binding is outside

struct P { int x; }; int P::*member; // error: a pointer to a member is outside

struct P { int x; }; auto member = &P::x; // error: a pointer to a member is outside

struct P { void f(); }; void (P::*method)(); // error: a pointer to a member is outside

struct P { auto operator<=>(const P &) const = default; }; // error: `<=>` is outside

struct A {}; A *f(A *a) { return dynamic_cast<A *>(a); } // error: `dynamic_cast`

void f() { typeid(int); } // error: `typeid`) is outside

void f(auto x) {} // error: `auto` in this place is outside

template <class T> struct Box { T v; }; Box b{1}; // error: deducing a class template's arguments is outside

void f() { for (int n : {1, 2}) {} } // error: needs `#include <initializer_list>`

long operator""_k(unsigned long long); // error: a user-defined literal is outside

decltype(auto) f() { return 1; } // error: `decltype(auto)` is outside

int g(); thread_local int n = g(); // error: `thread_local` global

void f() { co_return; } // error: a coroutine is outside

__attribute__((weak)) int f() { return 1; } // error: the attribute `weak`

__attribute__((aligned(64))) void f() {} // error: `aligned` on a C++ function
