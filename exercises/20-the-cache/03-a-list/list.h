struct node {
    long value;
    struct node *next;
};

long sum_array(const long *values, int n);
long sum_list(const struct node *at);
