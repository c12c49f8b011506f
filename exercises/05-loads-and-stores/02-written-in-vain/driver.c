#include <stdlib.h>
#include "job.h"

void past_a_store(int *state, int *other);
int past_a_load(int *state, int *other);
void retire(struct job *job, int *state);

int main(void) {
    int state, other;
    for (int i = 0; i < {{calls}}; i++) {
        past_a_store(&state, &other);
        past_a_load(&state, &other);
        retire(malloc(sizeof(struct job)), &state);
    }
    return 0;
}
