#include <stdio.h>

struct pixel { unsigned blue : 5, green : 6, red : 5; };
struct wide_pixel { unsigned char blue, green, red; };

unsigned green_of(const struct pixel *);
void set_green(struct pixel *, unsigned);
void set_wide_green(struct wide_pixel *, unsigned);

int main(void) {
    struct pixel pixel = {.blue = 1, .green = 2, .red = 4};
    struct wide_pixel wide = {1, 2, 4};
    set_green(&pixel, 70);
    set_wide_green(&wide, 70);
    printf("%u %d\n", green_of(&pixel), pixel.red);
    return 0;
}
