#include "noisy.h"
int leave(int how) {
    Noisy a(1);
    for (int i = 0; i < 3; i++) {
        Noisy b(10 + i);
        if (how == 0 && i == 1) continue;
        Noisy c(20 + i);
        if (how == 1) break;
        if (how == 2) return a.get() + c.get();
        if (how == 3) goto out;
        switch (i) {
        case 0: {
            Noisy d(30);
            break;
        }
        default: Noisy(31);
        }
    }
out:
    return 0;
}
int main() {
    for (int how = 0; how < 4; how++) printf("= %d\n", leave(how));
}
