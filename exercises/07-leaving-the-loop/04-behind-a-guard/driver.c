#include <stdio.h>

int with_bonus(const int *scores, const int *bonus, int n);
int with_base(const int *scores, const int *bonus, int n);

int main(void) {
    int scores[100], bonus = 5;
    for (int i = 0; i < 100; i++)
        scores[i] = i < {{high}} ? 95 : 60;
    printf("%d\n", with_bonus(scores, &bonus, 100));
    printf("%d\n", with_base(scores, &bonus, 100));
    return 0;
}
