#include <stdio.h>
#include "window.h"

void show(const struct options *options) {
    printf("%d by %d\n", options->width, options->height);
}

int main(void) {
    open_window(NULL);
    return 0;
}
