struct Job {
    int pages;
};

void print(Job *job);
void by_hand(int pages), owned(int pages);
int boxed(int n);
