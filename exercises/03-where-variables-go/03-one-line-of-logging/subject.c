#include "order.h"

void by_address(int price, int count) {
    struct order o = {price, count};
    log_order(&o);
}

void by_value(int price, int count) {
    struct order o = {price, count};
    log_number(o.price);
}

void by_member(int price, int count) {
    struct order o = {price, count};
    log_pointer(&o.price);
}

static int cost(const struct order *o) { return o->price * o->count; }

void by_helper(int price, int count) {
    struct order o = {price, count};
    log_number(cost(&o));
}
