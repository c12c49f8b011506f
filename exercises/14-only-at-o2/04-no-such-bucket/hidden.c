#include <stdio.h>

int bucket_of(unsigned short port);

int main(void) {
    for (int port = 65535; port >= 0; port -= 1285)
        printf("%d\n", bucket_of(port));
    return 0;
}
