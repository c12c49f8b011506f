#include <stdio.h>

struct span { int from, to; short marks[2]; };
long seen, limit = 40, tally[4];

int widen(struct span *span) {
    span->from = span->from - span->to / 4;
    span->marks[1] = span->to;
    span->marks[0] = span->from;
    return span->to - span->from + span->marks[1];
}

long count(int kind) {
    int copy[4];
    seen = seen + limit;
    tally[kind] = seen;
    copy[kind] = limit;
    return seen + limit + copy[kind];
}

int main(void) {
    struct span span = {5, 30};
    for (int i = 0; i < 12; i++)
        printf("%d %ld\n", widen(&span), count(i % 4));
}
