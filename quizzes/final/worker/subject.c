#include "job.h"

unsigned work(const struct job *job) {
    unsigned noise = 1;
    while (!job->cancelled)
        noise = noise * 69069 + 1;
    return noise;
}
