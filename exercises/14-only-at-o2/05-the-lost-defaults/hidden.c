#include <stdio.h>
#include "window.h"

void show(const struct options *options) {
    printf("%d by %d\n", options->width, options->height);
}

int main(void) {
    for (int i = 0; i < 6; i++)
        open_window(i % 2 ? NULL : &(struct options){i, 100 - i});
    return 0;
}
