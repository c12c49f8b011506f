#include <stdio.h>
#include <string.h>

unsigned checksum(const char *text);
void swap_case(char *text);

int main(void) {
    static char text[{{length}} + 1];
    memset(text, 'a', {{length}});
    printf("%u\n", checksum(text));
    swap_case(text);
    printf("%c\n", text[0]);
    return 0;
}
