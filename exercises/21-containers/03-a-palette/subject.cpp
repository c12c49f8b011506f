#include "image.h"

void Image::recolour(const std::vector<std::uint8_t> &palette) {
    for (std::uint8_t &pixel : pixels) {
        std::uint8_t before = pixel, after = palette[before];
        pixel = after;
        changed += after != before;
    }
}
