#include <limits.h>
#include <stdio.h>

int is_due(int now, int deadline);

int main(void) {
    printf("%d\n", {{call}});
    return 0;
}
