void wettest(int most[16], int rain[][16], int days) {
    for (int station = 0; station < 16; station++)
        most[station] = 0;
    for (int day = 0; day < days; day++)
        for (int station = 0; station < 16; station++)
            if (rain[day][station] > most[station])
                most[station] = rain[day][station];
}
