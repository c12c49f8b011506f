#include "noisy.h"
struct Range {
    struct It {
        int n;
        int operator*() const { return n; }
        It &operator++() {
            n++;
            return *this;
        }
        It operator++(int) {
            It old = *this;
            ++*this;
            return old;
        }
        bool operator!=(It o) const { return n != o.n; }
    };
    Noisy life;
    int from, to;
    It begin() const { return {from}; }
    It end() const { return {to}; }
};
namespace lib {
struct Bag {
    int v[3];
};
int *begin(Bag &b) { return b.v; }
int *end(Bag &b) { return b.v + 3; }
}
int main() {
    for (int n : Range{1, 2, 5}) printf("%d ", n);
    int grid[2][2] = {{1, 2}, {3, 4}};
    for (auto &row : grid)
        for (auto &x : row) x *= 2;
    for (int sum = 0; const auto &row : grid) printf("%d ", sum += row[1]);
    lib::Bag bag{{7, 8, 9}};
    for (long x : bag) {
        if (x == 8) continue;
        printf("%ld ", x);
    }
    for (char c : "hi") printf("%d ", c);
    Noisy all[2] = {1, 2};
    for (Noisy n : all) printf("in ");
    auto it = Range::It{4};
    printf("%d\n", *it++);
}
