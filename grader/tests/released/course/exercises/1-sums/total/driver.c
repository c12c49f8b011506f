#include <stdio.h>
int total(const int *bias, int n);
int main(void) { printf("%d\n", total(&(int){2}, {{n}})); }
