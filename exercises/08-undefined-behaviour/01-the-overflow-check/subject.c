int signed_wraps(int x) {
    return x + {{step}} < x;
}

int unsigned_wraps(unsigned x) {
    return x + {{step}} < x;
}
