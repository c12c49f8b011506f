#include "queue.h"

void announce(int number) {}

int main(void) {
    struct queue q = {0};
    for (int i = 0; i < {{n}}; i++)
        issue(&q);
    return 0;
}
