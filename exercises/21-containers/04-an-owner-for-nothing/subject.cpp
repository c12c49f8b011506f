#include <memory>
#include "job.h"

void by_hand(int pages) {
    Job *job = new Job{pages};
    print(job);
    delete job;
}

void owned(int pages) {
    std::unique_ptr<Job> job(new Job{pages});
    print(job.get());
}

int boxed(int n) {
    std::unique_ptr<int> box(new int(n));
    *box += 7;
    return *box;
}
