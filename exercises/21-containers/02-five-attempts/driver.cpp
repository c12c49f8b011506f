#include <cstdint>
#include <vector>

using Bytes = std::vector<std::uint8_t>;
void saved_size(Bytes &), saved_both(Bytes &), iterators(Bytes &), ranged(Bytes &), promised(Bytes &);

int main() {
    Bytes v(50);
    saved_size(v);
    saved_both(v);
    iterators(v);
    ranged(v);
    promised(v);
    return v[0] != 5;
}
