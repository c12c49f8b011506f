#include <stdio.h>

char *repeat(char *end, long distance, long count);

int main(void) {
    char text[] = "{{pair}}........";
    repeat(text + 2, 2, 6);
    puts(text);
    return 0;
}
