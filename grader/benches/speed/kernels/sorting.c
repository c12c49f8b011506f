#include <stdio.h>
enum { COUNT = 20000 };
struct record { unsigned key; short rank, flags; long payload; };
static struct record all[COUNT];

static void sort(struct record *low, struct record *high) {
    while (low < high) {
        unsigned pivot = low[(high - low) / 2].key;
        struct record *left = low, *right = high;
        while (left <= right) {
            while (left->key < pivot) left++;
            while (right->key > pivot) right--;
            if (left > right) break;
            struct record held = *left;
            *left++ = *right, *right-- = held;
        }
        sort(low, right);
        low = left;
    }
}

int main(void) {
    unsigned state = 1;
    long total = 0;
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < COUNT; i++)
            all[i] = (struct record){state = state * 1664525 + 1013904223, i % 7, 0, i};
        sort(all, all + COUNT - 1);
        total += all[round].payload + all[round].rank;
    }
    printf("%ld\n", total);
}
