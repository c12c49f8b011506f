#include <stdio.h>

int around_unknown(const int *level), around_known(const int *level);
int after_watching(void);

void notify(void) {}
void watch(int *place) {}

int main(void) {
    int level = {{level}};
    printf("%d\n", around_unknown(&level));
    printf("%d\n", around_known(&level));
    printf("%d\n", after_watching());
    return 0;
}
