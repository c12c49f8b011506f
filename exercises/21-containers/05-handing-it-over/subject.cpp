#include "job.h"

void give_raw(int pages) {
    take_raw(new Job{pages});
}

void give(int pages) {
    take(std::unique_ptr<Job>(new Job{pages}));
}

void lend_owner(int pages) {
    std::unique_ptr<Job> job(new Job{pages});
    look(job);
}

void lend_job(int pages) {
    std::unique_ptr<Job> job(new Job{pages});
    look_at(*job);
}

void give_ten() {
    for (int pages = 1; pages <= 10; pages++)
        take(std::unique_ptr<Job>(new Job{pages}));
}
