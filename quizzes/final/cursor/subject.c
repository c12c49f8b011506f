long stamp(long *row, long *corner) {
    long *cursor = row + {{step}};
    row[{{step}}] = 1;
    *corner = 2;
    return *cursor;
}
