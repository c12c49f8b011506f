#include <stdio.h>
#include <stdlib.h>
#include "message.h"

int main(void) {
    int lengths[] = {0, 1, 7, 258, 1500};
    for (int n = 0; n < 5; n++) {
        struct message m = {malloc(lengths[n]), lengths[n]};
        int key = 1000 - 377 * n, check = 0;
        for (int i = 0; i < m.length; i++)
            m.bytes[i] = i * 7;
        encipher(&m, &key);
        for (int i = 0; i < lengths[n]; i++)
            check = (check * 31 + m.bytes[i]) % 65521;
        printf("%d %d %d\n", check, m.length, key);
        free(m.bytes);
    }
    return 0;
}
