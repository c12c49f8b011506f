long stamp(long *row, long *corner);

int main(void) {
    long row[8], corner;
    return stamp(row, &corner) - 1;
}
