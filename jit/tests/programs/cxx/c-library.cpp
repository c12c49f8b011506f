#include "noisy.h"
#include <cassert>
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
int total(int n, ...) {
    va_list all;
    va_start(all, n);
    int s = 0;
    while (n--) s += va_arg(all, int);
    va_end(all);
    return s;
}
int order(const void *a, const void *b) {
    return *static_cast<const int *>(a) - *static_cast<const int *>(b);
}
typedef struct {
    std::uint8_t bytes[4];
} Word;
int main() {
    int v[] = {3, 1'000, 2};
    std::qsort(v, 3, sizeof *v, order);
    Word w;
    std::memset(&w, 1, sizeof w);
    char *p = NULL;
    assert(!p && "null");
    printf("%d %d %g %g %zu %d %c %zu %d %s\n", v[2], total(2, 3, 4), std::abs(-2.5),
           std::sqrt(16) + std::pow(2, 3), sizeof std::floor(1.f), std::isnan(NAN),
           std::toupper('a'), std::strlen("abc") + sizeof 'a', w.bytes[3] + (INT_MAX > 0),
           __func__);
}
