#include <stdio.h>
#include "message.h"

int main(void) {
    static unsigned char bytes[{{n}}] = "attack at dawn";
    int key = 42, check = 0;
    encipher(&(struct message){bytes, {{n}}}, &key);
    for (int i = 0; i < {{n}}; i++)
        check = (check * 31 + bytes[i]) % 65521;
    printf("%d\n", check);
    return 0;
}
