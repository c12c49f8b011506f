#include "range.h"

void by_field(long centre) {
    struct range r = {centre - {{margin}}, centre + {{margin}}, 1};
    show_long(r.low);
}

void by_address(long centre) {
    struct range r = {centre - {{margin}}, centre + {{margin}}, 1};
    show_range(&r);
}

void by_member(long centre) {
    struct range r = {centre - {{margin}}, centre + {{margin}}, 1};
    show_at(&r.low);
}
