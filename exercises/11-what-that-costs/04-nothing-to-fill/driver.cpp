#include <cstdio>
#include "holder.h"

void handle(int event), handle_by_helper(int event);

static int depth, total;

void lock() { depth++; }
void unlock() { depth--; }
void Holder::log(int event) const { total += depth * event; }
void Holder::write(int event) { total += depth * event; }

int main() {
    for (int event = 0; event < {{n}}; event++) {
        handle(event);
        handle_by_helper(event);
    }
    std::printf("%d\n", total);
}
