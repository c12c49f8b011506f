#include <cstdint>
#include <vector>

void blend(std::vector<std::uint8_t> &to, const std::vector<std::uint8_t> &from) {
    const std::uint8_t *next = from.data();
    for (std::uint8_t &byte : to)
        byte ^= *next++;
}
