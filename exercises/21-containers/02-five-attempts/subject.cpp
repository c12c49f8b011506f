#include <cstdint>
#include <vector>

using Bytes = std::vector<std::uint8_t>;

void saved_size(Bytes &v) {
    std::size_t size = v.size();
    for (std::size_t i = 0; i < size; i++)
        v[i] += 1;
}

void saved_both(Bytes &v) {
    std::uint8_t *data = v.data();
    std::size_t size = v.size();
    for (std::size_t i = 0; i < size; i++)
        data[i] += 1;
}

void iterators(Bytes &v) {
    for (auto at = v.begin(); at != v.end(); ++at)
        *at += 1;
}

void ranged(Bytes &v) {
    for (std::uint8_t &byte : v)
        byte += 1;
}

void promised(Bytes &__restrict v) {
    for (std::size_t i = 0; i < v.size(); i++)
        v[i] += 1;
}
