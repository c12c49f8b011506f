#include <stdio.h>

char *repeat(char *end, long distance, long count);

int main(void) {
    static char text[400] = "squeeze";
    long steps[][2] = {{7, 7}, {3, 0}, {1, 9}, {20, 4}, {5, 64}, {70, 71}, {2, 1}};
    char *end = text + 7;
    for (int i = 0; i < 7; i++)
        end = repeat(end, steps[i][0], steps[i][1]);
    printf("%s %ld\n", text, end - text);
    return 0;
}
