struct node {
    long key;
    struct node *next;
};

struct node *find(struct node *node, long key);
