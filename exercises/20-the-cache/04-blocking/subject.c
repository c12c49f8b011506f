void transpose(long to[32][32], long from[32][32]) {
    for (int i = 0; i < 32; i++)
        for (int j = 0; j < 32; j++)
            to[j][i] = from[i][j];
}
