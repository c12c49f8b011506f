#include <stdio.h>

int accept_batch(const int *readings, int count);

int main(void) {
    int readings[] = {-4, {{limit}}, 0, {{limit}} + 1, 3, 9000, 1};
    for (int from = 0; from < 7; from++)
        for (int to = from; to <= 7; to++)
            printf("%d\n", accept_batch(readings + from, to - from));
    return 0;
}
