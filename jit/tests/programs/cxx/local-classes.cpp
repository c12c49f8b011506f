#include "noisy.h"
int outer(int k) {
    static int calls;
    const int scale = 10;
    using Number = long;
    struct Guard {
        Number id;
        Guard(int id) : id(id * scale) { calls++; }
        ~Guard() { printf("~%ld/%d ", id, calls); }
    };
    Guard g(k);
    {
        struct Guard {
            ~Guard() { printf("inner "); }
        } h;
    }
    return calls;
}
int main() {
    outer(1);
    printf("%d\n", outer(2));
}
