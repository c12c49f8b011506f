#include <stdio.h>

int choose(int *mode, int fast), begin(int *status, int size);
void stamp(unsigned *word, unsigned value);

int main(void) {
    int mode, status;
    unsigned word;
    for (int i = 0; i < {{calls}}; i++) {
        choose(&mode, i % 2);
        begin(&status, i);
        stamp(&word, 0x11223344);
    }
    printf("%d %d %x\n", mode, status, word);
    return 0;
}
