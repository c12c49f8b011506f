int by_rows(int grid[][32], int rows) {
    int sum = 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < 32; j++)
            sum += grid[i][j];
    return sum;
}

int by_columns(int grid[][32], int rows) {
    int sum = 0;
    for (int j = 0; j < 32; j++)
        for (int i = 0; i < rows; i++)
            sum += grid[i][j];
    return sum;
}
