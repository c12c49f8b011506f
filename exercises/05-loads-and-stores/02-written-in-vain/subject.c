#include <stdlib.h>
#include "job.h"

void past_a_store(int *state, int *other) {
    *state = 1;
    *other = 7;
    *state = 2;
}

int past_a_load(int *state, int *other) {
    *state = 1;
    int seen = *other;
    *state = 2;
    return seen;
}

void retire(struct job *job, int *state) {
    *state = 3;
    job->owner = -1;
    free(job);
}
