#include <stdio.h>

int fee(int), pence(int), service(int), mystery(int);

int main(void) {
    printf("%d %d %d\n", fee(5), pence(3), service(443));
    printf("%d\n", mystery(11));
    return 0;
}
