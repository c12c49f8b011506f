#include "noisy.h"
struct Counter {
    static int made;
    static const int limit = 3;
    static constexpr double half = 0.5;
    static inline int alive = 0;
    static constexpr int steps[] = {1, 2, 4};
    static Counter prototype;
    int id = ++made;
    Counter() { alive++; }
    ~Counter() { alive--; }
    static int next(int by = limit);
};
int Counter::made = limit * 10;
const int Counter::limit;
Counter Counter::prototype;
int Counter::next(int by) { return made + by; }
int main() {
    Counter a, b;
    int room[Counter::limit];
    const int *p = &Counter::limit;
    printf("%d %d %d %d %g %zu %d %d\n", b.id, a.alive, Counter::next(), a.next(1), Counter::half,
           sizeof room, *p, Counter::steps[a.id & 1]);
}
