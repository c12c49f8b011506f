#include "noisy.h"
struct Box {
    Noisy n;
    int w, h;
    Box(int w, int h) : n(w), w(w), h(h) { puts("two"); }
    Box(int s) : Box(s, s) { puts("one"); }
    Box() : Box{1} { puts("none"); }
};
int main() {
    Box a, b(2), c = {3, 4}, d = 5;
    printf("%d\n", a.w + b.h + c.h + d.w);
}
