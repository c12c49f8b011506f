#include <cstdio>
#include "report.h"

void count_copy() {}
void Report::add(long amount) { sum += 3 * amount + title; }

int main() {
    long amounts[] = {5, 0, -1, 1, -40, 6000000000, -6000000000};
    for (long amount : amounts) {
        Report report = either(amount);
        std::printf("%ld %ld\n", report.title, report.sum);
    }
    return 0;
}
