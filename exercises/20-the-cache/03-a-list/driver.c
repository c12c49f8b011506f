#include "list.h"

_Alignas(64) long values[{{n}}];
_Alignas(64) struct node pool[{{n}}];
_Alignas(64) volatile char other[1024];

// The list's kth node. With a STEP of 4 they are 0, 4, 8, ..., then 1, 5, 9, ..., and so on.
static struct node *node(int k) {
    return &pool[k * STEP % {{n}} + k * STEP / {{n}}];
}

int main(void) {
    for (int k = 0; k + 1 < {{n}}; k++)
        node(k)->next = node(k + 1);
    // Push the nodes out of the cache.
    for (int i = 0; i < 1024; i += 64)
        other[i] = 0;
    return sum_list(pool) != sum_array(values, {{n}});
}
