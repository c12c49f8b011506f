#include <cstdio>
#include "image.h"

int main() {
    std::vector<std::uint8_t> palette(256);
    for (int i = 0; i < 256; i++)
        palette[i] = i * 5;
    Image image;
    for (int size : {0, 1, 300}) {
        image.pixels.resize(size);
        for (int i = 0; i < size; i++)
            image.pixels[i] = 7 * i + 1;
        image.recolour(palette);
        unsigned check = 0;
        for (std::uint8_t pixel : image.pixels)
            check = check * 31 + pixel;
        std::printf("%u %d\n", check, image.changed);
    }
}
