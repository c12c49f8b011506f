#include <stdio.h>

int check(int code);

void describe(char *text, int code) { sprintf(text, "error %d", -code); }
void complain(const char *text) { puts(text); }

int main(void) {
    int total = 0;
    for (int code = -2; code < 98; code++)
        total += check(code);
    printf("%d\n", total);
    return 0;
}
