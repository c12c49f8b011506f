#include <stdio.h>
#include <stdlib.h>
typedef struct node { struct node *child[2]; unsigned key : 24, height : 8; } Node;
static int height(const Node *node) { return node ? node->height : 0; }
static int lean(const Node *node) { return height(node->child[1]) - height(node->child[0]); }
static void measure(Node *node) { node->height = 1 + height(node->child[lean(node) > 0]); }

static void lift(Node **link, int side) {
    Node *old = *link, *new = old->child[side];
    old->child[side] = new->child[!side];
    new->child[!side] = old;
    measure(old);
    measure(*link = new);
}
static void insert(Node **link, unsigned key) {
    Node *node = *link;
    if (!node) {
        *(*link = malloc(sizeof *node)) = (Node){.key = key, .height = 1};
    } else if (key != node->key) {
        int side = key > node->key;
        insert(&node->child[side], key);
        measure(node);
        if (abs(lean(node)) < 2) return;
        if (lean(node->child[side]) * lean(node) < 0) lift(&node->child[side], !side);
        lift(link, side);
    }
}
static unsigned long drain(Node *node, unsigned long digest) {
    if (!node) return digest;
    Node copy = *node;
    free(node);
    return drain(copy.child[1], drain(copy.child[0], digest) * 131 + copy.key);
}

int main(void) {
    Node *root = NULL;
    for (unsigned i = 0, state = 1; i < 3000; i++) insert(&root, (state = state * 69069 + 1) >> 20);
    printf("height %d\n", height(root));
    printf("%lx\n", drain(root, 0));
}
