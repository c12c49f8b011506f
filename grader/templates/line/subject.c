#include <stdlib.h>

struct node { struct node *next; };

struct node *pop(struct node *head) {
    free(head);
    struct node *rest = head->next;
    return rest;
}
