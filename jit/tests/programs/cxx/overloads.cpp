#include "noisy.h"
void f(int) { puts("int"); }
void f(long) { puts("long"); }
void f(double) { puts("double"); }
void f(char) { puts("char"); }
void f(bool) { puts("bool"); }
void f(const char *) { puts("text"); }
void f(void *) { puts("void*"); }
void f(decltype(nullptr)) { puts("null"); }
void g(int &) { puts("&"); }
void g(const int &) { puts("const&"); }
void g(int &&) { puts("&&"); }
void h(int *) { puts("mutable"); }
void h(const int *) { puts("const"); }
void h(...) { puts("..."); }
enum E { A };
enum Small : char { B };
int main() {
    short s = 1;
    int i = 0;
    const int c = 2;
    f(s);
    f(1L);
    f(1.0f);
    f('a');
    f(i < 1);
    f("x");
    f(&i);
    f(nullptr);
    f(A);
    f(B);
    f('a' + 1);
    f(!i);
    f(true ? 'a' : 'b');
    g(i);
    g(c);
    g(3);
    g(s);
    g(std::move(i));
    g(i++);
    g(++i);
    h(&i);
    h(&c);
    h(1.5);
    void (*p)(double) = f;
    p(1);
    static_cast<void (*)(long)>(&f)(1);
}
