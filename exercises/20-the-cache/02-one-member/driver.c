#include "bank.h"

long total_accounts(const struct account *a, int n), audit_accounts(const struct account *a, int n);
long total_ledger(const struct ledger *l, int n), audit_ledger(const struct ledger *l, int n);

_Alignas(64) struct account accounts[2][{{n}}];
_Alignas(64) struct ledger ledgers[2];

int main(void) {
    long totals = total_accounts(accounts[0], {{n}}) + total_ledger(&ledgers[0], {{n}});
    long audits = audit_accounts(accounts[1], {{n}}) + audit_ledger(&ledgers[1], {{n}});
    return totals != audits;
}
