#include <stdio.h>
#include <inttypes.h>
#include <string.h>

int main(void) {
    char buffer[16], word[8];
    int number, used;
    double real;
    int64_t wide;
    printf("[%5d|%-5d|%05x|%+.2e|%*s|%.2s|%%|%hhd|%#o]\n", 1, 2, 255, 1234.5, 4, "a", "xyz", 300, 8);
    printf("%d ", snprintf(buffer, 6, "%s", "truncated"));
    puts(buffer);
    printf("%d ", sscanf("12 abc 2.5 -9000000000", "%d %7s %lf %" SCNd64 "%n", &number, word, &real,
                         &wide, &used));
    printf("%d %s %g %" PRId64 " %d\n", number, word, real, wide, used);
    printf("%d\n", printf("counted\n"));
    printf("%d\n", printf("%s\n", "x") + printf(""));
    fputs("fputs", stdout), putc('!', stdout), putchar('\n'), fwrite("ab\n", 1, 3, stdout);
    char lines[] = "one\ntwo\n";
    FILE *memory = fmemopen(lines, strlen(lines), "r");
    ungetc(fgetc(memory) - 32, memory);
    while (fgets(buffer, sizeof buffer, memory)) fprintf(stdout, "%s", buffer);
    printf("%d %d\n", feof(memory) != 0, getc(memory) == EOF);
    return fclose(memory);
}
