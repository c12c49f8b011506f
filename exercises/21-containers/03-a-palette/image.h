#include <cstdint>
#include <vector>

struct Image {
    std::vector<std::uint8_t> pixels;
    int changed = 0;

    void recolour(const std::vector<std::uint8_t> &palette);
};
