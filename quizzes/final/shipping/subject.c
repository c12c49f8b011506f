int weigh(int grams) {
    int packed = grams * 10;
    return packed;
}

int postage(int zone) {
    int cost;
    if (zone > 3)
        cost = {{rate}};
    return cost;
}
