long offset_of(long table, long row) {
    long first = table + {{header}};
    long skipped = row * {{width}};
    return first + skipped;
}
