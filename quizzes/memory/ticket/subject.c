#include "queue.h"

int issue(struct queue *q) {
    q->busy = 1;
    q->last = q->next;
    q->next = q->next + 1;
    q->busy = 2;
    announce(q->next);
    q->busy = 0;
    return q->next;
}
