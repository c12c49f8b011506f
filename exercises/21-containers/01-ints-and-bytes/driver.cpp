#include <cstdint>
#include <vector>

void raise_ints(std::vector<int> &v), raise_bytes(std::vector<std::uint8_t> &v);
int sum_bytes(std::vector<std::uint8_t> &v);

int main() {
    std::vector<int> ints(50);
    std::vector<std::uint8_t> bytes(50);
    raise_ints(ints);
    raise_bytes(bytes);
    return sum_bytes(bytes) != 50;
}
