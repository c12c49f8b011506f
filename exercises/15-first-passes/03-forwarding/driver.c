#include <stdio.h>

struct account { long balance, highest; int deposits; };
long deposit(struct account *account, long amount);

int main(void) {
    struct account account = {500, 500, 1};
    printf("%ld\n", deposit(&account, 250));
}
