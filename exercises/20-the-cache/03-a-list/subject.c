#include "list.h"

long sum_array(const long *values, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += values[i];
    return sum;
}

long sum_list(const struct node *at) {
    long sum = 0;
    for (; at; at = at->next)
        sum += at->value;
    return sum;
}
