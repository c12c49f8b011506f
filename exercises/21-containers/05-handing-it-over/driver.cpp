#include "job.h"

int seen;
std::unique_ptr<Job> latest;

void take_raw(Job *job) { delete job; }
void look(const std::unique_ptr<Job> &job) { seen += job->pages; }
void look_at(const Job &job) { seen += job.pages; }

void take(std::unique_ptr<Job> job) {
    if (job->pages <= 3)
        latest = std::move(job);
}

int main() {
    give_raw(1);
    give(5);
    lend_owner(1);
    lend_job(1);
    give_ten();
}
