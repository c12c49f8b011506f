#include <stdio.h>

void wettest(int most[16], int rain[][16], int days);

_Alignas(64) int most[16], rain[{{days}}][16];
_Alignas(64) volatile char other[1024];

int main(void) {
    for (int day = 0; day < {{days}}; day++)
        for (int station = 0; station < 16; station++)
            rain[day][station] = (day + 5) * (station + 3) % 97;
    // Push `rain` out of the cache.
    for (int i = 0; i < 1024; i += 64)
        other[i] = 0;
    wettest(most, rain, {{days}});
    for (int station = 0; station < 16; station++)
        printf("%d ", most[station]);
    return 0;
}
