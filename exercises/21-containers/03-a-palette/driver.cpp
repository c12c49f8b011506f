#include <cstdio>
#include "image.h"

int main() {
    std::vector<std::uint8_t> palette = {0, 3, 2, 1};
    Image image;
    image.pixels.resize(100);
    for (int i = 0; i < 100; i++)
        image.pixels[i] = i * i / 3 % 4;
    image.recolour(palette);
    unsigned check = 0;
    for (std::uint8_t pixel : image.pixels)
        check = check * 31 + pixel;
    std::printf("%u %d\n", check, image.changed);
}
