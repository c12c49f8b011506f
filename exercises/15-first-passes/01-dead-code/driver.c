#include <stdio.h>

struct box { int width, height, depth; };
int area(const struct box *box);

int main(void) {
    printf("%d\n", area(&(struct box){3, 4, 5}));
}
