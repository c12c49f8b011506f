#include "noisy.h"
#include <cstdint>
int main() {
    const int fixed = 3;
    int n = 65;
    const int &view = n;
    double d = 2.9;
    const_cast<int &>(view) = 66;
    void *v = &n;
    auto bits = reinterpret_cast<std::uintptr_t>(v);
    printf("%c %d %d %d %d\n", static_cast<char>(n), *static_cast<int *>(v),
           *reinterpret_cast<int *>(bits), int(d) + (int)d, fixed);
    printf("%d %u %ld %d %d\n", reinterpret_cast<unsigned char &>(n), unsigned(-1), long{7},
           bool(v), int());
    static_cast<void>(Noisy(1));
    (void)static_cast<Noisy>(2);
    printf("%d %d\n", -1 << 4, 1 << 31);
}
