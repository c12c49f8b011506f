#include <cstdio>
#include "job.h"

void print(Job *job) { std::printf("%d\n", job->pages); }

int main() {
    by_hand(3);
    owned(4);
    return boxed(-7);
}
