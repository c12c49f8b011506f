#include <stdio.h>

void wettest(int most[16], int rain[][16], int days);

_Alignas(64) int most[16], rain[71][16];

int main(void) {
    for (int day = 0; day < 71; day++)
        for (int station = 0; station < 16; station++)
            rain[day][station] = station % 5 ? (day + 2) * (station + 7) % 89 * 1000 : station * day;
    int lengths[] = {71, 0, 1, 19};
    for (int n = 0; n < 4; n++) {
        wettest(most, rain, lengths[n]);
        for (int station = 0; station < 16; station++)
            printf("%d ", most[station]);
    }
    return 0;
}
