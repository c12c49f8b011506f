int spread(int low, int high) {
    int pair[2] = {low, high};
    return pair[1] - pair[0];
}
