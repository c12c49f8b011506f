#include "noisy.h"
#include <string>
struct Buffer {
    int *p;
    int *log;
    constexpr Buffer(int n, int *log) : p(new int[n]{}), log(log) {}
    constexpr ~Buffer() {
        delete[] p;
        ++*log;
    }
};
constexpr int primes_below(int n) {
    int ended = 0, count = 0;
    {
        Buffer sieve(n, &ended);
        for (int i = 2; i < n; i++)
            if (!sieve.p[i]) {
                count++;
                for (int j = i; j < n; j += i) sieve.p[j] = 1;
            }
    }
    return count * 10 + ended;
}
constexpr auto built() {
    std::string s = "a string that is far too long";
    s += " to be inline";
    return s.size();
}
constinit std::string brief = "short";
static_assert(primes_below(100) == 251 && built() == 42);
int main() {
    brief += "er";
    printf("%d %s\n", primes_below(30), brief.c_str());
}
