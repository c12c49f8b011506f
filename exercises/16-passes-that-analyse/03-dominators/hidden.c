#include <stdio.h>

int walk(int a, int b, int n) {
    int sum = 0;
    if (n > 2) {
        sum = a / b + a % b;
        for (int i = 0; i < n; i++) {
            if (i & 1)
                sum += i * a;
            else
                sum -= i * a;
            sum += a / b + a % b;
        }
        sum ^= a / b;
    }
    return sum + a % b;
}

int main(void) {
    for (int n = 0; n < 9; n++)
        printf("%d\n", walk(100 + n, 7, n));
}
