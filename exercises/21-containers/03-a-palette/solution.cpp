#include "image.h"

void Image::recolour(const std::vector<std::uint8_t> &palette) {
    const std::uint8_t *colours = palette.data();
    int count = 0;
    for (std::uint8_t &pixel : pixels) {
        std::uint8_t before = pixel, after = colours[before];
        pixel = after;
        count += after != before;
    }
    changed += count;
}
