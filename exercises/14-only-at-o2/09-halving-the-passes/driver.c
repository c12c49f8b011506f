#include <stdio.h>

int cycle(int *word, const short *half);

int main(void) {
    int word = 3;
    printf("%d\n", cycle(&word, (short *)&word));
    return 0;
}
