#include <stdio.h>

int pay(int *from, int *to, int amount);

int main(void) {
    int accounts[3] = {100, 50, 0};
    printf("%d left\n", pay(&accounts[0], &accounts[1], 10));
    return 0;
}
