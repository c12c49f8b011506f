#include <stdlib.h>

void inspect(int *block);

void first_try(void) {
    for (int i = 0; i < {{rounds}}; i++) {
        int *block = malloc(sizeof *block);
        *block = i;
        free(block);
    }
}

int second_try(void) {
    int total = 0;
    for (int i = 0; i < {{rounds}}; i++) {
        int *block = malloc(sizeof *block);
        *block = i;
        total += *block;
        free(block);
    }
    return total;
}

void third_try(void) {
    for (int i = 0; i < {{rounds}}; i++) {
        int *block = malloc(sizeof *block);
        *block = i;
        inspect(block);
        free(block);
    }
}
