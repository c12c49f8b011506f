#include <stdio.h>

int reset(int *level, float *gain);

int main(void) {
    int level = 1;
    float gain = 1.0f;
    printf("%d\n", {{call}});
    return 0;
}
