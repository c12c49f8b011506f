#include "node.h"

struct node *find(struct node *node, long key) {
    while (node && node->key != key)
        node = node->next;
    return node;
}
