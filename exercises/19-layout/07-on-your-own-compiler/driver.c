#include <stdio.h>

int days(int month);

int main(void) {
    printf("%d %d %d\n", days(1), days(2), days(4));
    return 0;
}
