void wettest(int most[16], int rain[][16], int days) {
    for (int station = 0; station < 16; station++) {
        int best = 0;
        for (int day = 0; day < days; day++)
            if (rain[day][station] > best)
                best = rain[day][station];
        most[station] = best;
    }
}
