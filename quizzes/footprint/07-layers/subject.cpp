#include <cstdint>
#include <vector>

void blend(std::vector<std::uint8_t> &to, const std::vector<std::uint8_t> &from) {
    for (std::size_t i = 0; i < to.size(); i++)
        to[i] ^= from[i];
}
