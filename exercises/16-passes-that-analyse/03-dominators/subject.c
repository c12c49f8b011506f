int price(int count, int each, int limit) {
    if (count * each > limit)
        return count * each - count * each / 10;
    if (count > 3)
        limit = 0;
    return count * each + limit;
}
