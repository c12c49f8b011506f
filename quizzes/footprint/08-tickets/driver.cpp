#include <memory>

void stamped(int n), moved(int n), filed(int n), renewed(int n);
int initials();

void stamp(int *number) { ++*number; }
void file(std::unique_ptr<int> ticket) { ++*ticket; }
void renew(std::unique_ptr<int> &ticket) { ticket.reset(); }

int main() {
    stamped(1);
    moved(2);
    filed(3);
    renewed(4);
    initials();
}
