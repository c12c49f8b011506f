#include "report.h"

Report either(long amount) {
    Report credit(1), debit(2);
    if (amount >= 0) {
        credit.add(amount);
        return credit;
    }
    debit.add(-amount);
    return debit;
}
