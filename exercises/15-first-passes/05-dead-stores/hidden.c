#include <stdio.h>

struct job { int state; long cost; };
int phase;

int weigh(const int *parts) { return parts[0] * 2 + parts[1]; }

void work(struct job *job, const short *input) {
    job->state = 1;
    phase = 1;
    job->cost = 0;
    job->cost = *input * 3;
    phase = 2;
    job->state = 2;
}

int total(int a, int b) {
    int parts[3];
    parts[0] = a;
    parts[1] = b;
    int result = weigh(parts);
    parts[0] = -1;
    parts[1] = -1;
    parts[2] = result;
    return result;
}

int main(void) {
    struct job job;
    for (short i = 0; i < 12; i++) {
        work(&job, &i);
        printf("%d %ld %d %d\n", job.state, job.cost, phase, total(i, 5));
    }
}
