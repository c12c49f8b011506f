#include <string>
#include <string_view>

std::string dashes(int n) { return std::string(n, '-'); }
std::string_view whole(const std::string &text) { return text; }

int sample() {
    std::string kept = dashes(40);
    const std::string &bound = dashes(50);
    std::string_view a = dashes(30);
    std::string_view b = whole(kept);
    std::string_view c = whole(dashes(20));
    std::string_view d = whole(bound);
    int sum = d[0];
    sum += c[0];
    sum += b[0];
    return sum + a[0];
}
