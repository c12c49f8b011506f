void transpose(long to[32][32], long from[32][32]) {
    for (int top = 0; top < 32; top += 8)
        for (int left = 0; left < 32; left += 8)
            for (int i = top; i < top + 8; i++)
                for (int j = left; j < left + 8; j++)
                    to[j][i] = from[i][j];
}
