#include <stdio.h>
struct node { struct node *left, *right; int key; };
static struct node pool[20000], *spare;

static struct node *insert(struct node *root, int key) {
    if (!root) return *spare = (struct node){0, 0, key}, spare++;
    if (key < root->key) root->left = insert(root->left, key);
    else root->right = insert(root->right, key);
    return root;
}

static long depths(const struct node *root, int depth) {
    return root ? depth + depths(root->left, depth + 1) + depths(root->right, depth + 1) : 0;
}

int main(void) {
    unsigned state = 7;
    long total = 0;
    for (int round = 0; round < 50; round++) {
        struct node *root = 0;
        for (spare = pool; spare < pool + 20000;) root = insert(root, (state = state * 69069 + 1) >> 8);
        total += depths(root, 0);
    }
    printf("%ld\n", total);
}
