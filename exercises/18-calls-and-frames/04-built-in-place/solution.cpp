#include "report.h"

Report either(long amount) {
    Report report(amount >= 0 ? 1 : 2);
    report.add(amount >= 0 ? amount : -amount);
    return report;
}
