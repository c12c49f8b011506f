#include <stdio.h>

int pay(int *from, int *to, int amount);

int main(void) {
    int accounts[3] = {100, 50, 0};
    int left = {{call}};
    printf("%d left; accounts: %d %d %d\n", left, accounts[0], accounts[1], accounts[2]);
    return 0;
}
