#include <memory>

struct Job {
    int pages;
};

void take_raw(Job *job);
void take(std::unique_ptr<Job> job);
void look(const std::unique_ptr<Job> &job);
void look_at(const Job &job);

void give_raw(int pages), give(int pages), lend_owner(int pages), lend_job(int pages), give_ten();
