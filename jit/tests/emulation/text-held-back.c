#include <stdio.h>
#include <unistd.h>

int main(void) {
    printf("a whole line\nand half of one, ");
    write(1, "overtaken\n", 10);
    fflush(stdout);
    fputs("stderr is not held back", stderr);
    printf("%d\n", close(2) + 2 * close(2));
    fputs("closed", stderr);
    printf("%s %.3s|\n", (char *volatile){0}, (char *volatile){0});
    printf("lost in the crash");
    return puts((char *volatile){0});
}
