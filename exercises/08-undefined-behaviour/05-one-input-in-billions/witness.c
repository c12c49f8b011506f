#include <limits.h>
#include <stdio.h>

int is_far(int reading);

int main(void) {
    printf("%d\n", {{call}});
    return 0;
}
