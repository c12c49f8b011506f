#include <stdio.h>

void forward(FILE *from);

void deliver(const char *bytes, size_t count) { printf("%zu bytes\n", count); }

int main(void) {
    FILE *file = tmpfile();
    for (int i = 0; i < {{size}}; i++)
        fputc('x', file);
    rewind(file);
    forward(file);
    return fclose(file);
}
