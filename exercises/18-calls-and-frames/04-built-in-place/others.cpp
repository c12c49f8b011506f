#include "report.h"

Report direct(long amount) {
    return Report(amount);
}

Report named(long amount) {
    Report report(1);
    report.add(amount);
    return report;
}

Report amended(Report report) {
    report.add(1);
    return report;
}
