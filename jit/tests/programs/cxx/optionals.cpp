#include "noisy.h"
#include <optional>
#include <string>
std::optional<int> half(int n) {
    if (n % 2) return std::nullopt;
    return n / 2;
}
struct Point {
    int x, y;
};
int main() {
    if (auto h = half(8))
        printf("%d %d %d %d %zu\n", *h, half(3).value_or(-1), h == 4, half(1) != std::nullopt,
               sizeof h);
    std::optional<Noisy> a, b(1), c = Noisy(2);
    a = b;
    b.reset();
    c = std::move(a);
    a.emplace(5);
    b = a;
    c = {};
    b = Noisy(6);
    puts("");
    std::optional<std::string> s = "text";
    s->append(" that outgrows the buffer");
    std::optional<Point> p{{1, 2}};
    p = {3, 4};
    auto n = half(2);
    n = {};
    if (n) puts("wrong");
    printf("%s %d %d %d %d\n", s.value().c_str(), p->y, c.has_value(), half(2) < half(4),
           *std::make_optional(7));
}
