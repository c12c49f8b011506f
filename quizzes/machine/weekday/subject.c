int hours(int day, int usual) {
    int open[3] = {usual, {{weekend}}, 0};
    return open[day];
}
