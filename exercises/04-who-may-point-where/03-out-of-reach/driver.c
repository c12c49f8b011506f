#include <stdio.h>
#include <stdlib.h>

int use_shared(int *p), use_hidden(int *p), use_lent(int *p);
int *use_fresh(int *p);

int main(void) {
    int other;
    printf("%d %d %d\n", use_shared(&other), use_hidden(&other), use_lent(&other));
    free(use_fresh(&other));
    return 0;
}
