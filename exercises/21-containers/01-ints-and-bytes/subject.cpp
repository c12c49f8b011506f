#include <cstdint>
#include <vector>

void raise_ints(std::vector<int> &v) {
    for (std::size_t i = 0; i < v.size(); i++)
        v[i] += 1;
}

void raise_bytes(std::vector<std::uint8_t> &v) {
    for (std::size_t i = 0; i < v.size(); i++)
        v[i] += 1;
}

int sum_bytes(std::vector<std::uint8_t> &v) {
    int sum = 0;
    for (std::size_t i = 0; i < v.size(); i++)
        sum += v[i];
    return sum;
}
