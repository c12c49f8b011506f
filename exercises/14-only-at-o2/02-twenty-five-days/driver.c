#include <stdio.h>

int is_due(int now, int deadline);

int main(void) {
    printf("%d %d %d\n", is_due(1000, 5000), is_due(5000, 5000), is_due(9000, 5000));
    return 0;
}
