int seconds(int extra) {
    int days = 7, hours = days * 24, minutes = hours * 60;
    int scale = 1, skipped = 0;
    return minutes * 60 / 2 + extra * scale + skipped;
}
