#include <limits.h>

void use_up_ids(int first);

int latest;
void issue(int id) { latest = id; }

int main(void) {
    use_up_ids(INT_MAX - {{left}});
    return 0;
}
