#include "account.h"

int audit_first(struct account *a, int *collected) {
    audit();
    a->balance -= a->fee;
    *collected += a->fee;
    return a->fee;
}

int with_restrict(struct account *a, int *restrict collected) {
    a->balance -= a->fee;
    *collected += a->fee;
    audit();
    return a->fee;
}

int with_local(struct account *a, int *collected) {
    int fee = a->fee;
    a->balance -= fee;
    *collected += fee;
    audit();
    return fee;
}
