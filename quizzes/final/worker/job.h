struct job {
    int cancelled;
};

unsigned work(const struct job *job);
