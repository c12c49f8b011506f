#include <stdio.h>

int weigh(int grams), postage(int zone);

int main(void) {
    weigh({{grams}});
    int cost = postage(1);
    printf("%d\n", cost);
    return 0;
}
