#include "noisy.h"
struct Maybe {
    Noisy n;
    explicit operator bool() const { return n.id > 0; }
};
int main() {
    if (Maybe m{0}) puts("no");
    else if (int k = m.n.id + 2; k > 1) printf("k%d\n", k);
    int left = 2;
    while (Maybe m{left--}) {
        if (left) continue;
        puts("last");
    }
    switch (Noisy n(3); int v = n.id) {
    case 3: printf("v%d\n", v);
    }
    if (left) int unused = 1;
    do Noisy once(8);
    while (false);
    printf("%d\n", (left < 0 and not false) bitand 1);
}
