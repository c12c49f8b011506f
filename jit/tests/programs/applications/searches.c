// Backtracking, dynamic programming and a sieve.
#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <string.h>
static int queens(unsigned all, unsigned columns, unsigned left, unsigned right) {
    int found = columns == all;
    for (unsigned open = all & ~(columns | left | right); open; open &= open - 1) {
        unsigned bit = open & -open;
        found += queens(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return found;
}
static int smaller(int a, int b) { return a < b ? a : b; }
static int edits(const char *a, const char *b) {
    int rows = strlen(a), columns = strlen(b), cost[rows + 1][columns + 1];
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++)
            cost[i][j] = !i || !j ? i + j : smaller(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                                                    smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
    return cost[rows][columns];
}
static int matches(const char *pattern, const char *text) {
    if (*pattern == '*') return matches(pattern + 1, text) || (*text && matches(pattern, text + 1));
    return *pattern ? *text && (*pattern == '?' || *pattern == *text) && matches(pattern + 1, text + 1)
                    : !*text;
}
static int primes_below(int limit) {
    static unsigned char composite[1 << 11];
    int count = 0;
    for (int n = 2; n < limit; n++) {
        if (composite[n >> 3] >> (n & 7) & 1) continue;
        count++;
        for (int m = n * n; m < limit; m += n) composite[m / 8] |= 1 << m % 8;
    }
    return count;
}

int main(void) {
    SHOW(queens(0xff, 0, 0, 0));
    SHOW(edits("optimizer", "compiler"));
    SHOW(matches("*a?c*d", "xxabcabd") * 2 + matches("a*b", "acbd"));
    SHOW(primes_below(10000));
}
