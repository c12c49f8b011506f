int would_wrap(int start) {
    int end = start + {{days}};
    return end < start;
}
