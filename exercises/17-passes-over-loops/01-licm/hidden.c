#include <stdio.h>

struct image { short width, gain; };
short threshold = 20;

void brighten(int *pixels, const struct image *image, int rows) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < 6; column++)
            pixels[row * image->width + column] += 100 / image->gain + row * row;
}

int above(const int *pixels, int n) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (i % 4 != 0 && pixels[i] > threshold * 2)
            count++;
    return count;
}

int main(void) {
    static int pixels[48];
    brighten(pixels, &(struct image){6, 7}, 8);
    printf("%d %d\n", above(pixels, 48), pixels[47]);
}
