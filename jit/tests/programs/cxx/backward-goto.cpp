#include "noisy.h"
int main() {
    int n = 0;
again:
    Noisy a(n);
    if (++n < 3) goto again;
    puts("done");
}
