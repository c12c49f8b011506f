#include <stdio.h>

struct order {
    char side;
    double price;
    short venue;
    int quantity;
    char urgent;
};

size_t order_size(void) { return sizeof(struct order); }

void place(struct order *o, char side, double price, short venue, int quantity, char urgent) {
    *o = (struct order){.side = side, .price = price, .venue = venue, .quantity = quantity, .urgent = urgent};
}

void show(const struct order *o) {
    printf("%d %.17g %d %d %d\n", o->side, o->price, o->venue, o->quantity, o->urgent);
}

struct pair { long key; char kind; };
struct nested { struct pair pair; char used; };
struct flat { long key; char kind; char used; };
struct text { char letters[9]; short length; };
