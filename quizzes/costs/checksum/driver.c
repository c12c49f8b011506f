#include <stdio.h>

int clear(int *word, short *halves);

int main(void) {
    int word;
    printf("%d\n", clear(&word, (short *)&word));
    return 0;
}
