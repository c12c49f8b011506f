#include <stdio.h>

int poll_with_barrier(void), poll_with_once(void);

int main(void) {
    printf("%d %d\n", poll_with_barrier(), poll_with_once());
    return 0;
}
