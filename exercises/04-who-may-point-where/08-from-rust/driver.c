#include <stdio.h>

int apply(int *level, const int *step), apply_raw(int *level, const int *step);

int main(void) {
    int level = 0, step = 3;
    for (int i = 0; i < {{calls}}; i++) {
        apply(&level, &step);
        apply_raw(&level, &step);
    }
    printf("%d\n", level);
    return 0;
}
