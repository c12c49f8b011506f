#include <stdio.h>

struct peer;
int port_of(const struct peer *p);

int main(void) {
    printf("%d\n", port_of(NULL));
    return 0;
}
