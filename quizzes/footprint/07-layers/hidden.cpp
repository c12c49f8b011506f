#include <cstdint>
#include <cstdio>
#include <vector>

void blend(std::vector<std::uint8_t> &to, const std::vector<std::uint8_t> &from);

int main() {
    for (int size : {0, 1, 301}) {
        std::vector<std::uint8_t> to(size), from(size);
        for (int i = 0; i < size; i++)
            to[i] = 200 - i, from[i] = 7 * i + 3;
        blend(to, from);
        unsigned check = 0;
        for (int i = 0; i < size; i++)
            check = (check * 31 + to[i]) * 31 + from[i];
        std::printf("%u\n", check);
    }
}
