#include <stdio.h>

int main(void) {
    FILE *file = tmpfile();
    char word[8], rest[64];
    int number;
    fprintf(file, "%s %d\n", "width", 640);
    for (int i = 0; i < 100; i++) fputc('a' + i % 26, file);
    printf("%ld\n", ftell(file));
    rewind(file);
    int fields = fscanf(file, "%7s %d", word, &number);
    printf("%d %s %d %ld\n", fields, word, number, ftell(file));
    fseek(file, -3, SEEK_END);
    size_t count = fread(rest, 1, sizeof rest, file);
    printf("%.*s %d\n", (int)count, rest, feof(file) != 0);
    return fclose(file);
}
