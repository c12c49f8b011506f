int post(int *entry, int amount), reset(const int *seen);

void audit(void) {}

int main(void) {
    int entry;
    post(&entry, 5);
    return reset(&entry) != 5;
}
