unsigned mix(unsigned hash, unsigned byte) {
    return hash * 31 + byte;
}

int midpoint(int low, int high) {
    return (low + high) / 2;
}

int fee(int amount) {
    int charge;
    if (amount < 100)
        charge = 5;
    else if (amount > 100)
        charge = 2;
    return charge;
}
