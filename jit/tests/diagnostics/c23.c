// flags: -std=c23
void f(void) { auto x = 1.5; static_assert(sizeof x == 8); }

void g();
void f(void) { g(1); } // error: `g` takes 0 arguments
