#include <stdio.h>

void deliver(const char *bytes, size_t count);

void forward(FILE *from) {
    char buffer[{{size}}];
    size_t count;
    count = fread(buffer, 1, sizeof buffer, from);
    deliver(buffer, count);
}
