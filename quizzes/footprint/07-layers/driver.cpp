#include <cstdint>
#include <cstdio>
#include <vector>

void blend(std::vector<std::uint8_t> &to, const std::vector<std::uint8_t> &from);

int main() {
    std::vector<std::uint8_t> to(80), from(80);
    for (int i = 0; i < 80; i++)
        to[i] = i, from[i] = i * i;
    blend(to, from);
    unsigned check = 0;
    for (std::uint8_t byte : to)
        check = check * 31 + byte;
    std::printf("%u\n", check);
}
