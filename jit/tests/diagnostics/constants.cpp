struct Rgb { Rgb(char); }; constinit Rgb c(4); // error: it calls `Rgb::Rgb`, which is not `constexpr`

int n = 1; constinit int m = n; // error: it uses `n`, which is not a constant

int f(int n) { constexpr int m = n; return m; } // error: it uses `n`, whose value is not known

void f() { constinit int n = 1; } // error: `constinit` is for static variables

constexpr int *p = new int; // error: allocates memory and does not free it

#include <string>
constinit std::string s = "more than fifteen characters"; // error: allocates memory and does not free it

constexpr int f(int n) { return n + 1; } constexpr int n = f(2147483647); // error: result is undefined

constexpr int f(int n) { return 1 / n; } static_assert(f(0)); // error: result is undefined

constexpr int f() { int v[2] = {}; return v[2]; } constexpr int n = f(); // error: goes outside an object

constexpr int f() { int n; return n; } constexpr int n = f(); // error: has no value yet

constexpr int &f(int n) { int &r = n; return r; } constexpr int n = f(1); // error: whose life has ended

constexpr int f(int n) { return f(n); } constexpr int n = f(1); // error: nest more than 512 deep

consteval int f(int n) { return n; } int g(int n) { return f(n); } // error: `consteval` function `f` must be constant

constexpr int f(int n) { return n * n; } static_assert(f(3) == 10, "squares"); // error: fails: squares
