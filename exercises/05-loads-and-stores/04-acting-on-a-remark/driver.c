#include <stdio.h>
#include "account.h"

int audit_first(struct account *a, int *collected);
int with_restrict(struct account *a, int *collected);
int with_local(struct account *a, int *collected);

void audit(void) {}

int main(void) {
    struct account a = {500, {{fee}}};
    int collected = 0;
    audit_first(&a, &collected);
    with_restrict(&a, &collected);
    with_local(&a, &collected);
    printf("%d %d\n", a.balance, collected);
    return 0;
}
