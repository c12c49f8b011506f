#include <limits.h>
#include <stdio.h>

int would_wrap(int start);

int main(void) {
    int starts[] = {INT_MIN, -1000, -1, 0, 1, INT_MAX - {{days}}, INT_MAX - {{days}} + 1, INT_MAX};
    for (int i = 0; i < 8; i++)
        printf("%d\n", would_wrap(starts[i]));
    return 0;
}
