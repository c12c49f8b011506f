#include "bank.h"

long total_accounts(const struct account *a, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i].balance;
    return sum;
}

long total_ledger(const struct ledger *l, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += l->balance[i];
    return sum;
}

long audit_accounts(const struct account *a, int n) {
    long check = 0;
    for (int i = 0; i < n; i += 16)
        check += a[i].balance + a[i].limit + a[i].opened + a[i].owner;
    return check;
}

long audit_ledger(const struct ledger *l, int n) {
    long check = 0;
    for (int i = 0; i < n; i += 16)
        check += l->balance[i] + l->limit[i] + l->opened[i] + l->owner[i];
    return check;
}
