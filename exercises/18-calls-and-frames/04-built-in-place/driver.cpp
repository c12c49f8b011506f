#include <cstdio>
#include "report.h"

void count_copy() {}
void Report::add(long amount) { sum += amount; }

static void show(const Report &report) { std::printf("%ld %ld\n", report.title, report.sum); }

int main() {
    show(direct(5));
    show(named(5));
    show(either(5));
    show(amended(Report(5)));
    return 0;
}
