#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    puts("stdout has its buffer");
    for (size_t size = 24; size < 1000; size += 97) {
        volatile char *volatile first = malloc(size), *volatile second = malloc(size);
        for (size_t at = 0; at < size; at++) first[at] = second[at] = 'a' + at % 26;
        printf("%zu: %zu usable, %td apart\n", size, malloc_usable_size((void *)first), second - first);
        free((void *)first);
        free((void *)second);
        volatile char *volatile again = malloc(size);
        printf("  last in first out %d, key %d, kept %c\n", again == second, again[8], again[size - 1]);
        printf("  then the other %d\n", malloc(size) == first);
    }
    char *volatile grown = strcpy(malloc(2000), "kept");
    for (size_t size = 4000; size < 1 << 22; size *= 3) grown = realloc(grown, size);
    puts(grown);
    char *volatile twice = malloc(40);
    free(twice);
    free(twice);
}
