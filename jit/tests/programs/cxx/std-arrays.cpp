#include "noisy.h"
#include <array>
constexpr std::array<int, 5> squares() {
    std::array<int, 5> a{};
    for (std::size_t i = 0; i < a.size(); i++) a[i] = i * i;
    return a;
}
constexpr auto table = squares();
template <class T, std::size_t N> T sum(const std::array<T, N> &a) {
    T s{};
    for (const T &x : a) s += x;
    return s;
}
int main() {
    std::array<double, 3> d = {1.5, 2};
    std::array<std::array<int, 2>, 2> grid{{{1, 2}, {3, 4}}};
    auto copy = grid;
    copy[1].fill(9);
    int room[table[2]];
    std::array<Noisy, 2> loud{1, 2};
    std::array<Noisy, 2> again = loud;
    printf("%d %g %d %d %d %zu %d\n", sum(table), sum(d), grid == copy, copy.back().at(1),
           std::get<3>(table), std::size(room), *(table.end() - 1));
}
