#include "noisy.h"
#include "two-units.h"
extern "C" int from_c(int n) { return n + 1; }
namespace {
struct Own {
    int id() { return 1; }
};
}
static int private_name() { return 1; }
int main() {
    ticket();
    Tally<int>::count++;
    elsewhere();
    Shared s(2);
    printf("%d %d %d %d %d %d %d\n", ticket(), Tally<int>::count, s.twice(), twice(1) + twice(1.0),
           id_of(Own{}), private_name(), address() == &ticket);
    printf("%d\n", Exported<long>().size());
}
