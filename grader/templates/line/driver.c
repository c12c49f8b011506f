#include <stdlib.h>

struct node { struct node *next; };
struct node *pop(struct node *head);

int main(void) {
    pop(calloc(1, sizeof(struct node)));
    return 0;
}
