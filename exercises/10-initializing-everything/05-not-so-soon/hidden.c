#include <stdio.h>
#include <string.h>

int check(int code);

void describe(char *text, int code) {
    memset(text, 'a' - code % 26, {{size}} - 1);
    text[{{size}} - 1] = 0;
}

void complain(const char *text) { printf("%c %zu\n", text[0], strlen(text)); }

int main(void) {
    for (int code = -3; code < 200; code++)
        printf("%d\n", check(code));
    return 0;
}
